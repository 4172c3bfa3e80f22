// For tests past 2^31 elements, where an `int` index goes wrong. Such arrays stay on the device:
// a test writes and reads only the pieces that matter.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "workbook/backend.h"
#include "workbook/check.h"
#include "workbook/limits.h"
#include "workbook/text.h"

namespace workbook {

constexpr std::size_t two_to_the_31 = std::size_t{1} << 31;

// Why a test cannot have this many elements of four bytes. Empty if it can.
inline std::string why_no_room_for(std::size_t elements) {
  const double bytes = 4 * static_cast<double>(elements);
  if (!on_emulator() && fits_in_memory({bytes, 0, 0})) return "";
  return "needs a GPU with " + bytes_text(bytes) + " of free memory";
}

template <typename T>
void write_piece(T* device, const std::vector<T>& values) {
  CUDA_CHECK(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
}

template <typename T>
std::vector<T> read_piece(const T* device, std::size_t count) {
  std::vector<T> values(count);
  CUDA_CHECK(cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

}  // namespace workbook
