// Benchmarks run one kernel or one product on the same data hundreds of times. The emulator is
// deterministic, so in fast mode such work is not done again: it is given the result that it had
// before. "The same" is decided by comparing every byte of every region that the earlier run
// touched.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "runtime/durations.h"
#include "runtime/snapshots.h"

namespace emulator {

enum : unsigned { kRead = 1, kWritten = 2 };
using Uses = std::map<Region*, unsigned>;

struct Effort {
  std::uint64_t steps = 0;  // of the machine, or as many as would take as long
  LibraryWork library{};
};

// Make one just before the work runs.
class Repeat {
 public:
  // `key` holds all that the work depends on besides memory. `name` is for people.
  Repeat(std::string key, std::string name) : key_(std::move(key)), name_(std::move(name)) {}

  // If the work has run before on these bytes, this writes its result and gives what it took.
  std::optional<Effort> replay(const std::function<bool(const Region&)>& may_touch);
  // Otherwise call this afterwards, if the work has done nothing but read and write memory.
  void finish(const Uses& uses, const Effort& effort);

 private:
  void remember(const Uses& uses, const Effort& effort);

  std::string key_, name_;
  bool is_wanted_again_ = false;
  std::map<Region*, Snapshot> before_;
};

}  // namespace emulator
