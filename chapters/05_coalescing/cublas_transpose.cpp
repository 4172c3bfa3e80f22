// The yardstick: NVIDIA's own transpose, from the cuBLAS library.
#include <cublas_v2.h>

#include <stdexcept>
#include <string>

#include "coalescing.h"

namespace coalescing {

static void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
  }
}

void transpose_cublas(const float* input, float* output, Shape shape) {
  if (shape.elements() == 0) return;
  // Making a handle is slow, so one is kept for the life of the program.
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) check(cublasCreate(&handle));

  // geam computes 1 * transpose(input) + 0 * output. cuBLAS keeps a matrix column after column,
  // so what we call the output's columns are its rows.
  const auto rows = static_cast<int>(shape.rows);
  const auto columns = static_cast<int>(shape.columns);
  const float one = 1;
  const float zero = 0;
  check(cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &one, input, columns, &zero,
                    output, rows, output, rows));
}

}  // namespace coalescing
