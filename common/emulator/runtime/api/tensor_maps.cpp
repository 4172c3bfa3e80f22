// The part of the driver API that the emulator has: tensor maps, and the way to find their encoder.
#include <algorithm>
#include <cstring>

#include "cuda.h"
#include "machine/tensor_map.h"
#include "platform/text.h"
#include "runtime/api.h"

namespace emulator {
namespace {

constexpr std::uint64_t kMostBoxBytes = 228 * 1024;

CUresult refuse_map(const char* function, const std::string& what, const char* advice) {
  const RuntimeLock lock;
  report({"tensor-map", text(function, " is given ", what), current_origin(), advice});
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult check_map_addresses(const char* function, const CUtensorMap* map, const void* address) {
  if (map == nullptr || address_of(map) % 64 != 0)
    return refuse_map(function, "a map that is null or misaligned",
                      "A CUtensorMap must be aligned to 64 bytes.");
  if (address_of(address) % 16 == 0) return CUDA_SUCCESS;
  return refuse_map(function,
                    text("an array that starts ", counted(address_of(address) % 16, "byte"),
                         " past a multiple of 16"),
                    "The array, and each of its rows, must be aligned to 16 bytes.");
}

}  // namespace

CUresult detail::refuse_driver_call(const char* name) {
  const RuntimeLock lock;
  report({"unsupported", text(name, " belongs to CUDA's driver API, which the emulator lacks"),
          current_origin(),
          "Use the runtime API, whose names begin with cuda, or run the program on a GPU."});
  return CUDA_ERROR_NOT_SUPPORTED;
}

}  // namespace emulator

using namespace emulator;

CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank,
                                void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
                                const cuuint32_t* box, const cuuint32_t* element_strides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  const auto refuse = [](const std::string& what, const char* advice) {
    return refuse_map("cuTensorMapEncodeTiled", what, advice);
  };
  if (const CUresult result = check_map_addresses(__func__, map, address); result != CUDA_SUCCESS)
    return result;
  if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE)
    return detail::refuse_driver_call("an interleaved tensor map");
  if (rank == 0 || rank > TensorMap::kMostDimensions)
    return refuse(text("the rank ", rank), "A tensor has 1 to 5 dimensions.");
  if (sizes == nullptr || (strides == nullptr && rank > 1) || box == nullptr ||
      element_strides == nullptr)
    return refuse("a null pointer",
                  "It needs the sizes, the strides, the box and the element strides.");
  if (static_cast<unsigned>(type) > TensorMap::kTf32Ftz ||
      static_cast<unsigned>(swizzle) > CU_TENSOR_MAP_SWIZZLE_128B ||
      static_cast<unsigned>(promotion) > CU_TENSOR_MAP_L2_PROMOTION_L2_256B)
    return refuse("an unknown type, swizzle or L2 promotion", "Check the order of the arguments.");

  TensorMap made{};
  made.mark = TensorMap::kMark;
  made.element = static_cast<TensorMap::Element>(type);
  made.rank = static_cast<std::uint8_t>(rank);
  made.swizzle_bytes =
      static_cast<std::uint8_t>(swizzle == CU_TENSOR_MAP_SWIZZLE_NONE ? 0 : 16 << swizzle);
  made.fills_with_nan = fill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE ? 1 : 0;
  made.address = address_of(address);
  if (made.fills_with_nan != 0 && made.element < TensorMap::kF16)
    return refuse("a NaN fill for integers",
                  "Use CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, which fills with zeros.");
  std::uint64_t box_bytes = made.element_bytes();
  for (unsigned axis = 0; axis < rank; ++axis) {
    const std::string where = text(" in dimension ", axis);
    if (sizes[axis] == 0 || sizes[axis] > std::uint64_t{1} << 32)
      return refuse(text("the size ", sizes[axis], where), "A size is from 1 to 2^32 elements.");
    if (box[axis] == 0 || box[axis] > 256)
      return refuse(text("a box of ", box[axis], where),
                    "A box has 1 to 256 elements along each dimension.");
    if (element_strides[axis] == 0 || element_strides[axis] > 8)
      return refuse(text("the element stride ", element_strides[axis], where),
                    "It is 1 to take every element, and at most 8.");
    if (axis > 0 && (strides[axis - 1] % 16 != 0 || strides[axis - 1] >> 40 != 0)) {
      return refuse(text("a stride of ", counted(strides[axis - 1], "byte"), where),
                    "Strides are in bytes, start with dimension 1, and must be multiples of 16: "
                    "pad the rows.");
    }
    made.sizes[axis] = sizes[axis];
    made.box[axis] = static_cast<std::uint16_t>(box[axis]);
    made.steps[axis] = static_cast<std::uint8_t>(element_strides[axis]);
    if (axis > 0) made.strides[axis - 1] = strides[axis - 1];
    box_bytes *= (box[axis] + element_strides[axis] - 1) / element_strides[axis];
  }
  const unsigned row_bytes = box[0] * made.element_bytes();
  if (row_bytes % 16 != 0 || (made.swizzle_bytes != 0 && row_bytes > made.swizzle_bytes)) {
    return refuse(
        text("a box whose rows are ", counted(row_bytes, "byte")),
        "They must be a multiple of 16 bytes, and no wider than the swizzle. The dimension "
        "whose elements are neighbours comes first.");
  }
  if (box_bytes > kMostBoxBytes)
    return refuse(text("a box of ", box_bytes, " bytes"), "A box must fit in shared memory.");
  static_assert(sizeof made <= sizeof *map);
  *map = {};
  std::memcpy(map, &made, sizeof made);
  return CUDA_SUCCESS;
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* map, void* address) {
  const CUresult result = check_map_addresses(__func__, map, address);
  if (result == CUDA_SUCCESS) map->opaque[offsetof(TensorMap, address) / 8] = address_of(address);
  return result;
}

CUresult cuInit(unsigned flags) { return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* bytes, CUdeviceptr pointer) {
  const RuntimeLock lock;
  const Region* region = region_containing(pointer);
  if (region == nullptr || region->is_freed || region->space == Space::kStandIn)
    return CUDA_ERROR_NOT_FOUND;
  if (base != nullptr) *base = region->begin;
  if (bytes != nullptr) *bytes = region->bytes;
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_SUCCESS               ? "CUDA_SUCCESS"
          : error == CUDA_ERROR_INVALID_VALUE ? "CUDA_ERROR_INVALID_VALUE"
          : error == CUDA_ERROR_NOT_SUPPORTED ? "CUDA_ERROR_NOT_SUPPORTED"
                                              : "CUDA_ERROR_UNKNOWN";
  return CUDA_SUCCESS;
}

// The driver and the runtime give their errors the same numbers.
CUresult cuGetErrorString(CUresult error, const char** description) {
  *description = cudaGetErrorString(static_cast<cudaError_t>(error));
  return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* status) {
  if (name == nullptr || function == nullptr) return record(cudaErrorInvalidValue);
  const auto is = [name](const char* other) { return std::strcmp(name, other) == 0; };
  *function = is("cuTensorMapEncodeTiled") ? reinterpret_cast<void*>(&cuTensorMapEncodeTiled)
              : is("cuTensorMapReplaceAddress")
                  ? reinterpret_cast<void*>(&cuTensorMapReplaceAddress)
              : is("cuGetErrorName")   ? reinterpret_cast<void*>(&cuGetErrorName)
              : is("cuGetErrorString") ? reinterpret_cast<void*>(&cuGetErrorString)
              : is("cuInit")           ? reinterpret_cast<void*>(&cuInit)
                                       : nullptr;
  if (status != nullptr)
    *status =
        *function != nullptr ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
  if (*function == nullptr) detail::refuse_driver_call(name);
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function,
                                             unsigned /*version*/, unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPoint(name, function, flags, status);
}
