// The arrays that a library's routine is given: their checks, and their elements as doubles.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "library_types.h"
#include "runtime/api.h"
#include "runtime/durations.h"
#include "runtime/repeats.h"

namespace emulator::libraries {

// Thrown once a finding has been reported.
struct Refused {
  enum Cause { kBadHandle, kBadValue, kBadMemory, kUnsupported, kBadType } cause;
};

// A matrix of doubles, column after column with no gaps.
struct Dense {
  std::int64_t rows = 0, columns = 0;
  std::vector<double> values;

  Dense(std::int64_t row_count, std::int64_t column_count)
      : rows(row_count), columns(column_count), values(static_cast<std::size_t>(rows * columns)) {}
  double& at(std::int64_t row, std::int64_t column) {
    return values[static_cast<std::size_t>(column * rows + row)];
  }
};

// A column-major matrix in the device's memory. `rows` and `columns` are as it is stored.
struct Array {
  enum class Part { kLower, kUpper, kWhole };  // in the order of cublasFillMode_t

  const char* name = "";
  Address address = 0;
  cudaDataType type = CUDA_R_32F;
  std::int64_t rows = 0, columns = 0, leading = 0;  // a vector that runs backwards has leading < 0
  bool is_transposed = false;
  // Only this part is touched. The rest reads as zeros, or as the mirror image.
  Part part = Part::kWhole;
  bool is_symmetric = false, has_unit_diagonal = false;

  Array transposed(bool flips = true) const;
  Array moved_by(std::int64_t elements) const;
};

std::size_t bytes_of(cudaDataType type);  // 0 for one that the emulator lacks
double number_at(Address address, cudaDataType type);
void put_number(Address address, cudaDataType type, double value);

// One call of a library. Its copies go with the work that it queues.
class Call {
 public:
  explicit Call(const char* function) : function_(function), origin_(current_origin()) {}

  // The headline follows the function's name.
  [[noreturn]] void refuse(Refused::Cause cause, const char* kind, const std::string& headline,
                           const std::string& advice, const Region* region = nullptr) const;
  // It must be memory that a kernel could use, and large enough. Null if the array is empty.
  Region* check(const Array& array) const;
  // The opposite, for a value that the host reads or writes at once.
  void check_on_host(const char* name, const void* pointer, const char* advice) const;
  void queue(cudaStream_t stream, std::function<void(const Call&)> work, bool waits = false) const;

  // For queued work. `open` makes an array ready to be touched directly.
  void open(const Array& array, bool writes) const;
  Dense read(const Array& array) const;
  void write(const Array& array, const Dense& matrix) const;
  // In fast mode, work that has run before with this key and on the same bytes is left out.
  void unless_repeated(const std::string& key, const std::function<void()>& work) const;
  mutable LibraryWork done;  // by that work, for the estimate of its time

 private:
  const char* function_;
  Origin origin_;
  mutable Uses uses_;
  mutable Address last_read_ = 0;
};

}  // namespace emulator::libraries
