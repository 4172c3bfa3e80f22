// This file is hot.
#include "libraries/arrays.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "emulator/inspect.h"
#include "machine/small_floats.h"
#include "platform/text.h"
#include "runtime/stream_order.h"

namespace emulator::libraries {
namespace {

using std::int64_t;

template <class T>
T fetch(Address address) {
  T value;
  std::memcpy(&value, bytes_at(address), sizeof value);
  return value;
}

template <class T>
void put(Address address, T value) {
  std::memcpy(bytes_at(address), &value, sizeof value);
}

// The rows of one column that are touched.
struct Run {
  int64_t first, end;
  Address address;
};

Run run_of(const Array& array, int64_t column) {
  const int64_t skipped = array.has_unit_diagonal ? 1 : 0;
  const int64_t first = array.part == Array::Part::kLower ? column + skipped : 0;
  const int64_t end = array.part == Array::Part::kUpper ? column + 1 - skipped : array.rows;
  return {first, end, array.moved_by(column * array.leading + first).address};
}

Rows rows_of(const Array& array) {
  const std::size_t bytes = bytes_of(array.type);
  const Array lowest = array.moved_by(std::min<int64_t>(array.leading, 0) * (array.columns - 1));
  return {lowest.address, static_cast<std::size_t>(std::abs(array.leading)) * bytes,
          static_cast<std::size_t>(array.rows) * bytes, static_cast<std::size_t>(array.columns),
          region_near(lowest.address)};
}

}  // namespace

Array Array::transposed(bool flips) const {
  Array result = *this;
  result.is_transposed = is_transposed != flips;
  return result;
}

Array Array::moved_by(int64_t elements) const {
  Array result = *this;
  result.address += static_cast<Address>(elements) * bytes_of(type);
  return result;
}

std::size_t bytes_of(cudaDataType type) {
  if (type == CUDA_R_32F || type == CUDA_R_32I) return 4;
  if (type == CUDA_R_16F || type == CUDA_R_16BF) return 2;
  return type == CUDA_R_64F ? 8 : type == CUDA_R_8I ? 1 : 0;
}

double number_at(Address address, cudaDataType type) {
  if (type == CUDA_R_32F) return fetch<float>(address);
  if (type == CUDA_R_64F) return fetch<double>(address);
  if (type == CUDA_R_16F) return half_to_float(fetch<std::uint16_t>(address));
  if (type == CUDA_R_16BF) return bfloat16_to_float(fetch<std::uint16_t>(address));
  return type == CUDA_R_8I ? fetch<std::int8_t>(address) : fetch<std::int32_t>(address);
}

void put_number(Address address, cudaDataType type, double value) {
  if (type == CUDA_R_32F) return put(address, static_cast<float>(value));
  if (type == CUDA_R_64F) return put(address, value);
  if (type == CUDA_R_16F) return put(address, float_to_half(static_cast<float>(value)));
  if (type == CUDA_R_16BF) return put(address, float_to_bfloat16(static_cast<float>(value)));
  put(address, static_cast<std::int32_t>(std::llrint(value)));
}

void Call::refuse(Refused::Cause cause, const char* kind, const std::string& headline,
                  const std::string& advice, const Region* region) const {
  Draft draft{kind, function_ + headline, origin_, advice};
  if (region != nullptr) add_history(draft, *region);
  report(draft);
  throw Refused{cause};
}

Region* Call::check(const Array& array) const {
  if (array.rows == 0 || array.columns == 0) return nullptr;
  const Rows rows = rows_of(array);
  Region* region = rows.region;
  if (region == nullptr || region->space == Space::kStandIn) {
    refuse(Refused::kBadMemory, "host-pointer-in-kernel",
           text(" is given ", array.address == 0 ? "a null pointer" : "host memory", " as ",
                array.name),
           "The library works on the GPU, so this must be device memory: allocate it with "
           "cudaMalloc, and copy to it.");
  }
  if (!check_not_freed(function_, rows, origin_)) throw Refused{Refused::kBadMemory};
  // In doubles, since absurd sizes overflow.
  const double elements =
      static_cast<double>(array.rows) +
      static_cast<double>(array.columns - 1) * std::abs(static_cast<double>(array.leading));
  const std::size_t room =
      region->span().contains(rows.start) ? region->begin + region->bytes - rows.start : 0;
  if (elements * static_cast<double>(bytes_of(array.type)) <= static_cast<double>(room))
    return region;
  const bool is_vector = array.rows == 1 || array.columns == 1;
  refuse(Refused::kBadMemory, "global-out-of-bounds",
         text(" takes ", array.name, " as ",
              is_vector ? counted(static_cast<std::uint64_t>(array.rows * array.columns), "element")
                        : text(array.rows, " rows by ", array.columns,
                               " columns with a leading dimension of ", array.leading),
              ", which reaches ", describe_overflow(*region, rows.whole())),
         is_vector ? "Counts and increments are in elements, and the allocation's size is in bytes."
                   : "cuBLAS keeps a matrix column after column, and its leading dimension is the "
                     "distance between two columns. A row-major matrix is its transpose.",
         region);
}

void Call::check_on_host(const char* name, const void* pointer, const char* advice) const {
  const Region* region = region_near(address_of(pointer));
  if (pointer != nullptr &&
      (region == nullptr || region->is_host_visible() || region->space == Space::kStandIn))
    return;
  refuse(Refused::kBadValue, "library-argument",
         text(" needs ", name, " in host memory, but is given ",
              pointer == nullptr ? "a null pointer" : describe(*region)),
         advice, region);
}

void Call::queue(cudaStream_t stream, std::function<void(const Call&)> work, bool waits) const {
  const int number = find_stream(stream);
  if (number == kHost) {
    report_bad_handle("stream");
    throw Refused{Refused::kBadValue};
  }
  enqueue(
      number,
      [call = *this, work = std::move(work)] {
        call.done = {};
        call.last_read_ = 0;
        try {
          work(call);
        } catch (const Refused&) {  // NOLINT(bugprone-empty-catch): it has been reported
        }
        spend_on_library(call.done);
      },
      Task::kLibrary);
  if (waits) synchronize(end_of(number));
}

void Call::unless_repeated(const std::string& key, const std::function<void()>& work) const {
  if (abilities().counts) return work();
  Repeat repeat(function_ + key, function_);
  if (const auto effort = repeat.replay([](const Region& /*region*/) { return true; })) {
    done = effort->library;
    return;
  }
  uses_.clear();
  work();
  // About as many of each take as long as one step of the machine.
  constexpr double kFlopsPerStep = 256, kBytesPerStep = 16;
  repeat.finish(
      uses_,
      {static_cast<std::uint64_t>(done.flops / kFlopsPerStep + done.bytes / kBytesPerStep), done});
}

void Call::open(const Array& array, bool writes) const {
  Region* region = check(array);
  if (region == nullptr) return;
  // An array that is given twice, as in a vector's dot product with itself, leaves memory once.
  if (writes || std::exchange(last_read_, array.address) != array.address)
    done.bytes +=
        static_cast<double>(array.rows * array.columns) * static_cast<double>(bytes_of(array.type));
  uses_[region] |= writes ? kWritten : kRead;
  make_accessible(*region);
  check_copy_order(function_, rows_of(array), writes, origin_);
  for (int64_t column = 0; column < array.columns; ++column) {
    const Run run = run_of(array, column);
    const Span span{run.address,
                    static_cast<std::size_t>(run.end - run.first) * bytes_of(array.type)};
    if (span.bytes == 0) continue;
    if (writes) {
      mark_written(*region, span);
    } else if (region->written &&
               !region->written->prepare_to_read(span.begin - region->begin, span.bytes) &&
               !region->is_host_visible()) {
      Draft draft{
          "uninitialized-global",
          text(function_, " reads elements of ", array.name, " that nothing has written"), origin_,
          "Copy all of an input to the device first. An output is read too, unless beta is 0."};
      add_history(draft, *region);
      report(draft);
      mark_written(*region, region->span());  // once is enough
    }
  }
}

Dense Call::read(const Array& array) const {
  open(array, false);
  Dense matrix =
      array.is_transposed ? Dense(array.columns, array.rows) : Dense(array.rows, array.columns);
  const std::size_t bytes = bytes_of(array.type);
  for (int64_t column = 0; column < array.columns; ++column) {
    Run run = run_of(array, column);
    for (int64_t row = run.first; row < run.end; ++row, run.address += bytes) {
      const double value = number_at(run.address, array.type);
      if (array.is_transposed || array.is_symmetric) matrix.at(column, row) = value;
      if (!array.is_transposed || array.is_symmetric) matrix.at(row, column) = value;
    }
    if (array.has_unit_diagonal) matrix.at(column, column) = 1;
  }
  return matrix;
}

void Call::write(const Array& array, const Dense& matrix) const {
  open(array, true);
  const std::size_t bytes = bytes_of(array.type);
  for (int64_t column = 0; column < array.columns; ++column) {
    Run run = run_of(array, column);
    for (int64_t row = run.first; row < run.end; ++row, run.address += bytes) {
      const int64_t place =
          array.is_transposed ? row * matrix.rows + column : column * matrix.rows + row;
      put_number(run.address, array.type, matrix.values[static_cast<std::size_t>(place)]);
    }
  }
}

}  // namespace emulator::libraries
