// Chapter 03: c[row][column] = a[row][column] + b[row][column], in three layouts.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace matrix_add {

struct Shape {
  std::size_t rows;
  std::size_t columns;

  std::size_t elements() const { return rows * columns; }
  std::size_t row_bytes() const { return columns * sizeof(int); }
};

// The specification. On the host, a matrix is always one flat array, row after row.
void add_on_cpu(const int* a, const int* b, int* c, Shape shape);

// The two values between <<< and >>>.
struct Geometry {
  dim3 grid;
  dim3 block;
};

// The grid that gives each of rows x columns places a thread, as far as a grid's height allows.
Geometry cover(std::size_t rows, std::size_t columns, dim3 block);

// A device matrix whose rows start `pitch` bytes apart.
struct PitchedPointer {
  char* start;  // a char*, so that adding to it counts bytes
  std::size_t pitch;

  __device__ int* row(std::size_t index) const {
    return reinterpret_cast<int*>(start + index * pitch);
  }
};

// The rungs. Each takes device memory, starts its kernel, and returns the geometry that it chose.
Geometry add_row_pointers(const int* const* a, const int* const* b, int* const* c, Shape shape);
Geometry add_flat(const int* a, const int* b, int* c, Shape shape);
Geometry add_pitched(PitchedPointer a, PitchedPointer b, PitchedPointer c, Shape shape);
Geometry add_wide(PitchedPointer a, PitchedPointer b, PitchedPointer c, Shape shape);

}  // namespace matrix_add
