// Also cuBLAS's helper functions.
#include "libraries/blas_call.h"

#include <algorithm>
#include <deque>
#include <set>

#include "cublas_v2.h"
#include "libraries/dense.h"
#include "machine/lanes.h"
#include "platform/singleton.h"
#include "platform/text.h"

namespace emulator::libraries {
namespace {

// Those that are destroyed stay allocated, so that their addresses never come back.
struct Handles {
  std::set<cublasHandle_t> live;
};

cublasContext& context_of(cublasHandle_t handle) {
  if (the<Handles>().live.count(handle) != 0) return *handle;
  report_bad_handle("cuBLAS handle");
  throw Refused{Refused::kBadHandle};
}

template <class T>
blas::Status set(cublasHandle_t handle, T cublasContext::*setting, T value) {
  return run({"", handle, CUDA_R_32F}, [&](BlasCall& call) { call.context.*setting = value; });
}

template <class T>
blas::Status get(cublasHandle_t handle, T cublasContext::*setting, T* value) {
  if (value == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  return run({"", handle, CUDA_R_32F}, [&](BlasCall& call) { *value = call.context.*setting; });
}

// A vector is a matrix of one row, whose leading dimension is its increment.
blas::Status copy(const char* function, int rows, int columns, int bytes, const void* from,
                  int from_leading, void* to, int to_leading, cudaMemcpyKind kind,
                  const cudaStream_t* stream) {
  if (rows < 0 || columns < 0 || bytes <= 0 ||
      std::min(from_leading, to_leading) < std::max(rows, 1)) {
    const RuntimeLock lock;
    report({"library-argument",
            text(function,
                 " is given a negative size, or too small an increment or leading dimension"),
            current_origin(),
            "An increment is at least 1, and a leading dimension at least the number of rows."});
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  const auto in_bytes = [bytes](int count) {
    return static_cast<size_t>(count) * static_cast<size_t>(bytes);
  };
  const bool has_gaps = from_leading != rows || to_leading != rows;
  const size_t width = in_bytes(rows) * static_cast<size_t>(has_gaps ? 1 : columns);
  const size_t height = has_gaps ? static_cast<size_t>(columns) : 1;
  const size_t to_pitch = has_gaps ? in_bytes(to_leading) : width,
               from_pitch = has_gaps ? in_bytes(from_leading) : width;
  const cudaError_t error =
      stream == nullptr
          ? cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, kind)
          : cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, *stream);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

constexpr struct {
  blas::Status status;
  const char *name, *description;
} kStatuses[] = {
    {CUBLAS_STATUS_SUCCESS, "CUBLAS_STATUS_SUCCESS", "success"},
    {CUBLAS_STATUS_NOT_INITIALIZED, "CUBLAS_STATUS_NOT_INITIALIZED",
     "the library was not initialized"},
    {CUBLAS_STATUS_ALLOC_FAILED, "CUBLAS_STATUS_ALLOC_FAILED", "an allocation failed"},
    {CUBLAS_STATUS_INVALID_VALUE, "CUBLAS_STATUS_INVALID_VALUE",
     "an argument has an invalid value"},
    {CUBLAS_STATUS_ARCH_MISMATCH, "CUBLAS_STATUS_ARCH_MISMATCH", "the device lacks a feature"},
    {CUBLAS_STATUS_MAPPING_ERROR, "CUBLAS_STATUS_MAPPING_ERROR",
     "an access to device memory failed"},
    {CUBLAS_STATUS_EXECUTION_FAILED, "CUBLAS_STATUS_EXECUTION_FAILED", "the routine failed to run"},
    {CUBLAS_STATUS_NOT_SUPPORTED, "CUBLAS_STATUS_NOT_SUPPORTED", "this is not supported"},
    {CUBLAS_STATUS_INTERNAL_ERROR, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"}};

const auto& entry_for(blas::Status status) {
  return *std::find_if(std::begin(kStatuses), std::end(kStatuses) - 1,
                       [status](const auto& entry) { return entry.status == status; });
}

}  // namespace

Dense Product::compute(const Call& call, bool in_floats) const {
  const double times = alpha.value(call), kept = beta.value(call);
  Dense result = times != 0        ? product_of(call.read(a), call.read(b), in_floats)
                 : c.is_transposed ? Dense(c.columns, c.rows)
                                   : Dense(c.rows, c.columns);
  const std::int64_t depth = a.is_transposed ? a.rows : a.columns;
  call.done.flops += 2 * static_cast<double>(result.values.size()) * static_cast<double>(depth);
  call.done.bytes_of_a_factor = bytes_of(a.type);
  for (double& value : result.values) value *= times;
  if (kept == 0) return result;
  const Dense before = call.read(c);
  for (std::size_t i = 0; i < result.values.size(); ++i)
    result.values[i] += kept * before.values[i];
  return result;
}

std::string Product::key() const {
  std::string key = text(" ", same_bits<std::uint64_t>(alpha.on_host), " ",
                         same_bits<std::uint64_t>(beta.on_host));
  for (const Array& array : {alpha.on_device, a, b, beta.on_device, c}) {
    key += text(" ", array.address, " ", static_cast<int>(array.type), " ", array.rows, " ",
                array.columns, " ", array.leading, " ", static_cast<int>(array.part),
                array.is_transposed, array.is_symmetric, array.has_unit_diagonal);
  }
  return key;
}

BlasCall::BlasCall(const blas::Caller& caller)
    : Call(caller.function),
      context(context_of(caller.handle)),
      type(caller.type),
      pointer_mode(context.pointer_mode) {}

void BlasCall::require(bool holds, const std::string& headline, const char* advice) const {
  if (!holds) refuse(Refused::kBadValue, "library-argument", headline, advice);
}

std::int64_t BlasCall::size(const char* name, std::int64_t value) const {
  require(value >= 0, text(" is given ", name, " = ", value), "A size cannot be negative.");
  return value;
}

Scalar BlasCall::scalar(const char* name, const void* pointer) const {
  if (pointer_mode == CUBLAS_POINTER_MODE_DEVICE) return {0, vector(name, {pointer, 1}, 1)};
  check_on_host(name, pointer,
                "Pass the address of a variable, or call cublasSetPointerMode with "
                "CUBLAS_POINTER_MODE_DEVICE.");
  return {number_at(address_of(pointer), type)};
}

Array BlasCall::vector(const char* name, blas::Vector vector, std::int64_t n,
                       cudaDataType of) const {
  Array array{name, address_of(vector.data), of, n, 1, n};
  if (vector.increment != 1) array = {name, array.address, of, 1, n, vector.increment, true};
  if (vector.increment < 0 && n > 0) array = array.moved_by((1 - n) * vector.increment);
  check(array);
  return array;
}

Array BlasCall::shape(const char* name, blas::Matrix matrix, std::int64_t rows,
                      std::int64_t columns, cudaDataType of) const {
  require(static_cast<unsigned>(matrix.operation) <= CUBLAS_OP_C,
          text(" is given an unknown operation for ", name),
          "It is CUBLAS_OP_N or CUBLAS_OP_T, not a letter.");
  const bool is_transposed = matrix.operation != CUBLAS_OP_N;
  if (is_transposed) std::swap(rows, columns);
  require(
      matrix.leading >= std::max<std::int64_t>(rows, 1),
      text(" is given the leading dimension ", matrix.leading, " for ", name,
           ", which is stored with ", counted(static_cast<std::uint64_t>(rows), "row")),
      "cuBLAS keeps a matrix column after column, so its leading dimension is at least its "
      "number of rows. For row-major C = A B, ask for B times A, with the sizes n, m, k and the "
      "leading dimensions n, k, n.");
  return {name, address_of(matrix.data), of, rows, columns, matrix.leading, is_transposed};
}

Array BlasCall::matrix(const char* name, blas::Matrix matrix, std::int64_t rows,
                       std::int64_t columns) const {
  const Array array = shape(name, matrix, rows, columns, type);
  check(array);
  return array;
}

Array BlasCall::half_of(Array square, cublasFillMode_t fill) const {
  require(static_cast<unsigned>(fill) <= CUBLAS_FILL_MODE_FULL, " is given an unknown fill mode",
          "It is CUBLAS_FILL_MODE_LOWER or CUBLAS_FILL_MODE_UPPER, not a letter.");
  square.part = static_cast<Array::Part>(fill);
  return square;
}

void BlasCall::check_types(cudaDataType a, cudaDataType b, cudaDataType c) const {
  const bool is_narrow = a == CUDA_R_16F || a == CUDA_R_16BF;
  const bool exists =
      type == CUDA_R_32I ? a == CUDA_R_8I && c == type
      : type != CUDA_R_32F
          ? a == type && c == type
          : (is_narrow && c == a) || (c == type && (is_narrow || a == CUDA_R_8I || a == type));
  if (a == b && exists && bytes_of(type) != 0) return;
  refuse(Refused::kUnsupported, "library-argument", " is given types that do not go together",
         "A and B have one type. With 32-bit float sums, C is float or, for 16-bit A and B, of "
         "their type. The emulator has no complex or 8-bit floating-point matrices.");
}

blas::Status run(const blas::Caller& caller, const std::function<void(BlasCall&)>& body) {
  const RuntimeLock lock;
  try {
    BlasCall call(caller);
    body(call);
  } catch (const Refused& refused) {
    constexpr blas::Status kByCause[] = {CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_INVALID_VALUE,
                                         CUBLAS_STATUS_EXECUTION_FAILED,
                                         CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_NOT_SUPPORTED};
    return kByCause[refused.cause];
  }
  return sticky_error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

}  // namespace emulator::libraries

using namespace emulator;
using namespace emulator::libraries;

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  if (handle == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  const RuntimeLock lock;
  the<Handles>().live.insert(*handle = &the<std::deque<cublasContext>>().emplace_back());
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return run({"cublasDestroy", handle, CUDA_R_32F}, [&](BlasCall& /*call*/) {
    synchronize_device();
    the<Handles>().live.erase(handle);
  });
}

cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
  if (version == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return set(handle, &cublasContext::stream, stream);
}
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return get(handle, &cublasContext::stream, stream);
}
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return set(handle, &cublasContext::pointer_mode, mode);
}
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return get(handle, &cublasContext::pointer_mode, mode);
}
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return set(handle, &cublasContext::math_mode, mode);
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return get(handle, &cublasContext::math_mode, mode);
}

// These two only bear on speed.
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t /*mode*/) {
  cublasMath_t ignored{};
  return cublasGetMathMode(handle, &ignored);
}
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* /*workspace*/, size_t /*bytes*/) {
  return cublasSetAtomicsMode(handle, CUBLAS_ATOMICS_ALLOWED);
}

const char* cublasGetStatusName(cublasStatus_t status) { return entry_for(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return entry_for(status).description; }

cublasStatus_t cublasSetVector(int n, int element_bytes, const void* x, int incx, void* y,
                               int incy) {
  return copy(__func__, 1, n, element_bytes, x, incx, y, incy, cudaMemcpyHostToDevice, nullptr);
}
cublasStatus_t cublasSetMatrix(int rows, int columns, int element_bytes, const void* a, int lda,
                               void* b, int ldb) {
  return copy(__func__, rows, columns, element_bytes, a, lda, b, ldb, cudaMemcpyHostToDevice,
              nullptr);
}
cublasStatus_t cublasSetVectorAsync(int n, int element_bytes, const void* x, int incx, void* y,
                                    int incy, cudaStream_t stream) {
  return copy(__func__, 1, n, element_bytes, x, incx, y, incy, cudaMemcpyHostToDevice, &stream);
}
cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int element_bytes, const void* a,
                                    int lda, void* b, int ldb, cudaStream_t stream) {
  return copy(__func__, rows, columns, element_bytes, a, lda, b, ldb, cudaMemcpyHostToDevice,
              &stream);
}
cublasStatus_t cublasGetVector(int n, int element_bytes, const void* x, int incx, void* y,
                               int incy) {
  return copy(__func__, 1, n, element_bytes, x, incx, y, incy, cudaMemcpyDeviceToHost, nullptr);
}
cublasStatus_t cublasGetMatrix(int rows, int columns, int element_bytes, const void* a, int lda,
                               void* b, int ldb) {
  return copy(__func__, rows, columns, element_bytes, a, lda, b, ldb, cudaMemcpyDeviceToHost,
              nullptr);
}
cublasStatus_t cublasGetVectorAsync(int n, int element_bytes, const void* x, int incx, void* y,
                                    int incy, cudaStream_t stream) {
  return copy(__func__, 1, n, element_bytes, x, incx, y, incy, cudaMemcpyDeviceToHost, &stream);
}
cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int element_bytes, const void* a,
                                    int lda, void* b, int ldb, cudaStream_t stream) {
  return copy(__func__, rows, columns, element_bytes, a, lda, b, ldb, cudaMemcpyDeviceToHost,
              &stream);
}
