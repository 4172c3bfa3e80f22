#include "coalescing.h"

namespace coalescing {

std::vector<float> gather_on_cpu(const std::vector<float>& input, std::size_t count,
                                 std::size_t offset, std::size_t stride) {
  std::vector<float> output(count);
  for (std::size_t index = 0; index < count; ++index) {
    output[index] = input[offset + index * stride];
  }
  return output;
}

std::vector<float> double_on_cpu(const std::vector<float>& input) {
  std::vector<float> output = input;
  for (float& value : output) value *= 2;
  return output;
}

std::vector<float> transpose_on_cpu(const std::vector<float>& input, Shape shape) {
  std::vector<float> output(shape.elements());
  for (std::size_t row = 0; row < shape.rows; ++row) {
    for (std::size_t column = 0; column < shape.columns; ++column) {
      output[column * shape.rows + row] = input[row * shape.columns + column];
    }
  }
  return output;
}

std::vector<float> momentum_on_cpu(const std::vector<Particle>& particles) {
  std::vector<float> momentum(particles.size());
  for (std::size_t index = 0; index < particles.size(); ++index) {
    momentum[index] = particles[index].mass * particles[index].velocity_x;
  }
  return momentum;
}

ParticleArrays as_arrays(const float* fields, std::size_t count) {
  const auto field = [&](std::size_t number) { return fields + number * count; };
  return {field(0), field(1), field(2), field(3), field(4), field(5), field(6), field(7)};
}

std::vector<Particle> as_structs(const std::vector<float>& fields) {
  std::vector<Particle> particles(fields.size() / particle_fields);
  const ParticleArrays arrays = as_arrays(fields.data(), particles.size());
  for (std::size_t i = 0; i < particles.size(); ++i) {
    particles[i] = {arrays.x[i],          arrays.y[i],          arrays.z[i],
                    arrays.mass[i],       arrays.velocity_x[i], arrays.velocity_y[i],
                    arrays.velocity_z[i], arrays.charge[i]};
  }
  return particles;
}

}  // namespace coalescing
