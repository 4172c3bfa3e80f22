// Finds accesses that no synchronization orders: by the host and queued work, or by two streams.
// Work that might overlap other work leaves its footprint, until the host has waited for
// everything.
#pragma once

#include "machine/core.h"
#include "memory/footprint.h"
#include "runtime/copies.h"

namespace emulator {

// For the launch that is the current operation. It runs on one core.
class StreamOrderCheck : public Observer {
 public:
  explicit StreamOrderCheck(const Grid& grid) : grid_(grid) {}
  // False if nothing can overlap the launch, as is usual.
  static bool is_needed();

  void on_access(const Access& access) override;
  void finish();

 private:
  const Grid& grid_;
  Footprint footprint_, polled_;
};

// For the copy, memset or library call that is the current operation. `doer` names it.
void check_copy_order(const char* doer, const Rows& rows, bool writes, const Origin& origin);
// The host touches pinned or managed memory while work is queued.
void note_host_touch(const Region& region, Span span, bool writes);
// It does so through a volatile or an atomic, which marks a flag that it shares with a running
// kernel. That is no race, and what the host did before it set a flag comes before a kernel that
// has polled it.
void note_host_flag(const Region& region, Span span, bool writes);
void forget_stream_order();

}  // namespace emulator
