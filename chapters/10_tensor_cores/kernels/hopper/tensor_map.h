// Builds a tensor map: the 128-byte description of a matrix that the TMA works from.
#pragma once

#include <cuda.h>

#include "tensor_cores.h"
#include "workbook/launch.h"

namespace tensor_cores::hopper {

// The bytes of a CUtensorMap, with the alignment that the TMA needs. CUDA's own type has an
// alignment that depends on the compiler and its options, which is unsafe in a kernel's parameters.
struct alignas(64) TensorMap {
  unsigned char bytes[sizeof(CUtensorMap)];
};

using Encoder = decltype(&cuTensorMapEncodeTiled);

// The encoder belongs to the driver's library. Linking that library would stop the program from
// even starting on a machine with no driver, so we ask the runtime for the function's address.
inline Encoder find_encoder() {
  const char* const name = "cuTensorMapEncodeTiled";
  void* address = nullptr;
#if CUDART_VERSION >= 13000
  CUDA_CHECK(cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault, nullptr));
#else
  CUDA_CHECK(cudaGetDriverEntryPoint(name, &address, cudaEnableDefault, nullptr));
#endif
  if (address == nullptr) workbook::check_cuda(cudaErrorSymbolNotFound, name, __FILE__, __LINE__);
  return reinterpret_cast<Encoder>(address);
}

// Describes a row-major matrix and the box that is copied at a time. `columns` must be a multiple
// of 8, since every row must start at a multiple of 16 bytes.
inline TensorMap make_tensor_map(const bfloat16* matrix, int rows, int columns, int box_rows,
                                 int box_columns, CUtensorMapSwizzle swizzle) {
  static const Encoder encode = find_encoder();

  // The dimension whose elements are neighbours in memory comes first.
  const cuuint64_t size[] = {cuuint64_t(columns), cuuint64_t(rows)};
  const cuuint64_t row_bytes[] = {cuuint64_t(columns) * sizeof(bfloat16)};
  const cuuint32_t box[] = {cuuint32_t(box_columns), cuuint32_t(box_rows)};
  const cuuint32_t every_element[] = {1, 1};

  alignas(128) TensorMap map{};
  const CUresult result =
      encode(reinterpret_cast<CUtensorMap*>(&map), CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2,
             const_cast<bfloat16*>(matrix), size, row_bytes, box, every_element,
             CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  // The driver and the runtime give their errors the same numbers.
  workbook::check_cuda(static_cast<cudaError_t>(result), "cuTensorMapEncodeTiled", __FILE__,
                       __LINE__);
  return map;
}

}  // namespace tensor_cores::hopper
