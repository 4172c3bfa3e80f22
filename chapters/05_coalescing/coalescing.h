// Chapter 05: the same bytes, asked for in different orders.
// The functions that end in _on_cpu are the specification. All others take device pointers.
#pragma once

#include <cstddef>
#include <vector>

namespace coalescing {

// ---- Offset and stride: output[i] = input[offset + i * stride] ----

std::vector<float> gather_on_cpu(const std::vector<float>& input, std::size_t count,
                                 std::size_t offset, std::size_t stride);
void gather(const float* input, float* output, std::size_t count, std::size_t offset,
            std::size_t stride);

// ---- Matrices, kept flat and row after row ----

struct Shape {
  std::size_t rows;  // of the input
  std::size_t columns;

  std::size_t elements() const { return rows * columns; }
};

using MatrixJob = void(const float* input, float* output, Shape shape);

// output[row][column] = 2 * input[row][column]
std::vector<float> double_on_cpu(const std::vector<float>& input);
MatrixJob double_in_row_order;
MatrixJob double_in_column_order;

// output[column][row] = input[row][column]
std::vector<float> transpose_on_cpu(const std::vector<float>& input, Shape shape);
MatrixJob transpose_naive;
MatrixJob transpose_tiled;
MatrixJob transpose_padded;
MatrixJob transpose_wide;
MatrixJob transpose_cublas;

// ---- Particles: momentum[i] = mass[i] * velocity_x[i] ----

struct Particle {
  float x, y, z, mass;
  float velocity_x, velocity_y, velocity_z, charge;
};

struct ParticleArrays {
  const float *x, *y, *z, *mass;
  const float *velocity_x, *velocity_y, *velocity_z, *charge;
};

constexpr std::size_t particle_fields = 8;

// `fields` holds eight arrays of `count` floats, end to end. These give the same data each layout.
ParticleArrays as_arrays(const float* fields, std::size_t count);
std::vector<Particle> as_structs(const std::vector<float>& fields);

std::vector<float> momentum_on_cpu(const std::vector<Particle>& particles);
void momentum_from_structs(const Particle* particles, float* momentum, std::size_t count);
void momentum_from_arrays(const ParticleArrays& particles, float* momentum, std::size_t count);

}  // namespace coalescing
