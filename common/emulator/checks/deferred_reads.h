// After a barrier, reads of shared memory cannot race until the block writes to it again. Most
// kernels reach their next barrier first, so such reads are only listed, and the list is mostly
// thrown away unread.
#pragma once

#include <array>
#include <vector>

#include "checks/ordering.h"

namespace emulator {

class DeferredReads {
 public:
  // The block has passed a barrier, which orders all its earlier reads. Null defers nothing.
  void start(const Block* block) {
    block_ = block;
    reads_.clear();
    shapes_.clear();
  }
  const Block* block() const { return block_; }

  // False if the access must be checked now, after replay().
  EMULATOR_ALWAYS_INLINE bool defer(const Access& access, Clock clock, Clock meeting) {
    const Request& request = access.request;
    if (access.owner != block_ || access.writes() || request.manner != Manner::kPlain ||
        reads_.size() == kMostReads)
      return false;
    std::uint32_t& shape = recent_shapes_[access.shape.serial % recent_shapes_.size()];
    if (shape >= shapes_.size() || shapes_[shape].serial != access.shape.serial) {
      if (shapes_.size() == kMostShapes) return false;
      shape = static_cast<std::uint32_t>(shapes_.size());
      shapes_.push_back(access.shape);
    }
    Read& read = reads_.emplace_back();
    read.warp = &access.warp;
    read.site = request.site;
    read.offset = static_cast<std::uint32_t>(access.offset);
    read.shape = shape;
    read.clock = clock;
    read.meeting = meeting;
    return true;
  }

  // Calls check(access, clock, meeting) for each read in order, and defers no more.
  template <class Check>
  void replay(Check check) {
    for (const Read& read : reads_) {
      Request request;
      request.site = read.site;
      Block& owner = read.warp->block;
      check(Access{*read.warp, request, shapes_[read.shape], nullptr, &owner, read.offset,
                   owner.shared.data() + read.offset, true},
            read.clock, read.meeting);
    }
    start(nullptr);
  }

 private:
  static constexpr std::size_t kMostReads = 1 << 15, kMostShapes = 1 << 8;

  struct Read {
    Warp* warp;
    SiteId site;
    std::uint32_t offset, shape;
    Clock clock, meeting;  // when it was made, and when its warp had last met
  };

  const Block* block_ = nullptr;
  std::vector<Read> reads_;
  std::vector<Shape> shapes_;
  std::array<std::uint32_t, 64> recent_shapes_{};  // by the low bits of the serial number
};

}  // namespace emulator
