// What an exercise's check.cpp is written with. docs/exercises.md shows a whole check.
//
// Every check includes this header, so it stays light: the work is done in the .cpp files beside
// it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "emulator/estimate.h"
#include "emulator/inspect.h"

namespace exercise {

// Each check.cpp defines this. The first failure ends it.
void check();

// Names the case being tried, printf style: describe("count = %zu", count). Failures quote it.
void describe(const char* format, ...);

// Ends the check. `reason` is one hyphenated word, such as "wrong-result".
[[noreturn]] void fail(const std::string& reason, const std::string& message);

// ---- Inputs. They follow --seed, each call gives other values, and both ends are included. ----

std::size_t random_size(std::size_t low, std::size_t high);
std::vector<int> random_ints(std::size_t count, int low = -1000, int high = 1000);
std::vector<float> random_floats(std::size_t count, float low = -1, float high = 1);
std::vector<double> random_doubles(std::size_t count, double low = -1, double high = 1);

// ---- Device memory ----

// A device allocation that run() inspects after the answer has used it.
class Memory {
 public:
  // With no `values`, the memory is filled with junk: NaN in every floating-point type.
  Memory(const char* name, const void* values, std::size_t bytes, bool read_only);
  ~Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  void* data() const { return allocation_ + guard_bytes_; }
  std::size_t bytes() const { return bytes_; }
  void download(void* destination) const;
  void expect_intact() const;

 private:
  const char* name_;
  std::size_t bytes_;
  std::size_t guard_bytes_;
  bool read_only_;
  unsigned char* allocation_ = nullptr;
  std::vector<unsigned char> original_;  // the guard zones too
};

// An array on the device that the answer must not change.
template <class T>
class Input {
 public:
  Input(const char* name, const std::vector<T>& values)
      : memory_(name, values.data(), values.size() * sizeof(T), true) {}
  const T* data() const { return static_cast<const T*>(memory_.data()); }

 private:
  Memory memory_;
};

// An array on the device that the answer writes. It starts as junk, or as the given values.
template <class T>
class Output {
 public:
  Output(const char* name, std::size_t count) : memory_(name, nullptr, count * sizeof(T), false) {}
  Output(const char* name, const std::vector<T>& values)
      : memory_(name, values.data(), values.size() * sizeof(T), false) {}
  T* data() const { return static_cast<T*>(memory_.data()); }
  std::vector<T> download() const {
    std::vector<T> values(memory_.bytes() / sizeof(T));
    memory_.download(values.data());
    return values;
  }

 private:
  Memory memory_;
};

// ---- Running the answer ----

// What the emulator saw during one run(). All is zero or empty on a GPU.
struct Work {
  emulator::Counts counts;  // summed over the launches
  std::vector<emulator::Launch> launches;
  std::vector<emulator::LaunchCost> costs;  // of each launch
  std::vector<emulator::Copy> copies;

  // 32 bytes for each sector of global memory that was loaded or stored.
  double bytes_moved() const;

  // Each is an average per request, and 0 if there was no such request.
  double sectors_per_load() const;
  double sectors_per_store() const;
  double wavefronts_per_shared_load() const;
  double wavefronts_per_shared_store() const;
  double active_lanes() const;
};

struct Rules {
  // An answer that is given device pointers may move this much to or from the host: enough for a
  // few coefficients or a total, too little to do the work there.
  std::size_t host_bytes = 256;
  // The check provokes a CUDA error on purpose, so neither it nor its finding is a failure.
  bool errors_expected = false;
};

// A borrowed lambda. std::function would do, but every check would compile its header.
class Call {
 public:
  template <class Function>
  Call(const Function& function)  // NOLINT(google-explicit-constructor): callers pass a lambda
      : function_(&function),
        invoke_([](const void* stored) { (*static_cast<const Function*>(stored))(); }) {}
  void operator()() const { invoke_(function_); }

 private:
  const void* function_;
  void (*invoke_)(const void*);
};

// Calls an answer that takes device pointers, and waits for the device. It fails on a finding, a
// CUDA error, a changed Input, a write outside an Output, or work done on the host.
Work run(Call answer, const Rules& rules = {});

// The same for an answer that takes host pointers and makes its own copies. Its kernels must read
// `input_bytes` or more. On the emulator it is also called once with its kernels switched off,
// and must then leave something else in `result`.
Work run_from_host(Call answer, std::size_t input_bytes, void* result, std::size_t result_bytes);

// ---- Judging. With `columns`, an element is named [row][column]. ----

// T is any built-in arithmetic type.
template <class T>
void expect_equal(const char* name, const std::vector<T>& actual, const std::vector<T>& expected,
                  std::size_t columns = 0);

// Every element must be within `tolerance` of the expected one; NaN never is. T is float or
// double, and so is Expected.
template <class T, class Expected>
void expect_near(const char* name, const std::vector<T>& actual,
                 const std::vector<Expected>& expected, double tolerance, std::size_t columns = 0);

// Limits on the emulator's counts. A broken limit ("too-costly") is reported only once every
// result has proved right, with the bottleneck of the latest run. Where nothing is counted, the
// exercise is skipped.
void expect_at_most(const char* what, double value, double limit, const char* advice);
void expect_at_least(const char* what, double value, double limit, const char* advice);

// Refuses an answer that leaves the work to a few threads: in global and shared memory, none may
// make more accesses than this, over all the launches. Allow many times what the solution makes.
// These four say nothing where nothing is counted.
void expect_parallel(const Work& work, std::size_t most_accesses,
                     const char* advice =
                         "A few threads do the work while the rest of the GPU "
                         "stands idle. Give each thread a small share.");
// The same with no count to work out: the accesses must be spread as if over this many threads.
void expect_many_threads(const Work& work, double threads = 48);
// For a case that is far too large for one block.
void expect_many_blocks(const Work& work);
// The tensor cores must do at least half of this many multiplications.
void expect_tensor_cores(const Work& work, double multiplications);

// Says that a right result proves too little here, as when the bug is a race. Where accesses are
// not checked, the results are still compared, and the exercise is then skipped.
void needs_access_checks();

// Whether this is the emulator, and so whether Work lists launches and copies.
bool on_emulator();

// Makes the emulated device allow only this many threads in a block. A GPU keeps its own limit.
void limit_block_size(unsigned threads);

// Ends the check as skipped, as when the card lacks the hardware.
[[noreturn]] void skip(const std::string& why);

}  // namespace exercise
