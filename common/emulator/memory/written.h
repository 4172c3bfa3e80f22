// Knows which bytes of an allocation have been written. The others hold poison, which a page gets
// only when something first touches it. Several cores may use one object at once.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>

#include "memory/pages.h"

namespace emulator {

// Fresh memory holds this: not a number as a float or a double, and huge as an int.
constexpr std::uint32_t kPoison = 0x7ff5a5a5;
void poison(Span span);
bool holds_poison(Address address);  // the aligned word around it does

class Written {
 public:
  explicit Written(Span memory);

  // Call one of these before touching the bytes. The first says whether all have been written.
  bool prepare_to_read(std::size_t offset, std::size_t bytes);
  void prepare_to_write(std::size_t offset, std::size_t bytes);

  // A quick test of the pages from one byte to another. If it is false, they may still be written.
  bool has_whole_pages(std::size_t first, std::size_t last) const {
    const auto is_whole = [&](std::size_t offset) {
      return pages_[offset / kPageBytes].load(std::memory_order_acquire) == &all_;
    };
    return last / kPageBytes - first / kPageBytes < 2 && is_whole(first) && is_whole(last);
  }

  std::size_t count(std::size_t offset, std::size_t bytes);       // of those that have been written
  std::vector<Span> gaps(std::size_t offset, std::size_t bytes);  // counted from `offset`
  void forget(std::size_t offset, std::size_t bytes);

  // One page's flags, so that they can be put back.
  using Flags = std::array<std::uint64_t, kPageBytes / 64>;
  Flags save(std::size_t page);
  void restore(std::size_t page, const Flags& flags);

 private:
  using Bits = std::array<std::atomic<std::uint64_t>, kPageBytes / 64>;
  Bits& bits_of(std::size_t page);
  Bits& own_bits_of(std::size_t page);

  Span memory_;
  std::unique_ptr<std::atomic<Bits*>[], Free> pages_;  // null for a page that nothing has touched
  Bits all_;                                           // shared by pages that were written whole
  std::deque<Bits> others_;
  std::mutex mutex_;
};

}  // namespace emulator
