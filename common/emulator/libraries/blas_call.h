// What cuBLAS's routines share: the handle, the checks of their arguments, and the matrix product.
#pragma once

#include "emulator/blas.h"
#include "libraries/arrays.h"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};

namespace emulator::libraries {

// Alpha or beta. One in the device's memory is read only when the work runs.
struct Scalar {
  double on_host = 0;
  Array on_device{};

  double value(const Call& call) const {
    return on_device.rows == 0 ? on_host : call.read(on_device).values[0];
  }
};

// D = alpha A B + beta C
struct Product {
  Scalar alpha;
  Array a, b;
  Scalar beta;
  Array c;

  Dense compute(const Call& call, bool in_floats) const;
  std::string key() const;  // for Call::unless_repeated
};

// Each function reports what is wrong, and throws Refused.
class BlasCall : public Call {
 public:
  explicit BlasCall(const blas::Caller& caller);

  cublasContext& context;
  const cudaDataType type;
  cublasPointerMode_t pointer_mode;

  std::int64_t size(const char* name, std::int64_t value) const;
  void require(bool holds, const std::string& headline, const char* advice) const;
  Scalar scalar(const char* name, const void* pointer) const;
  // A column of n elements.
  Array vector(const char* name, blas::Vector vector, std::int64_t n, cudaDataType of) const;
  Array vector(const char* name, blas::Vector given, std::int64_t n) const {
    return vector(name, given, n, type);
  }
  // The sizes are those after its operation. Its memory is left unchecked, as it may be a batch.
  Array shape(const char* name, blas::Matrix matrix, std::int64_t rows, std::int64_t columns,
              cudaDataType of) const;
  Array matrix(const char* name, blas::Matrix matrix, std::int64_t rows,
               std::int64_t columns) const;
  Array half_of(Array square, cublasFillMode_t fill) const;
  void check_types(cudaDataType a, cudaDataType b, cudaDataType c) const;

  void queue(std::function<void(const Call&)> work, bool waits = false) const {
    Call::queue(context.stream, std::move(work), waits);
  }
};

blas::Status run(const blas::Caller& caller, const std::function<void(BlasCall&)>& body);

}  // namespace emulator::libraries
