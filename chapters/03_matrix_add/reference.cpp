#include "matrix_add.h"

namespace matrix_add {

void add_on_cpu(const int* a, const int* b, int* c, Shape shape) {
  for (std::size_t row = 0; row < shape.rows; ++row) {
    for (std::size_t column = 0; column < shape.columns; ++column) {
      const std::size_t index = row * shape.columns + column;
      c[index] = a[index] + b[index];
    }
  }
}

}  // namespace matrix_add
