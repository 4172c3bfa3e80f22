// Copies of whole regions, by which a launch is known to start from the same bytes as an earlier
// one. Two snapshots of one region are the same object exactly if they have the same bytes.
#pragma once

#include <memory>
#include <vector>

#include "memory/regions.h"

namespace emulator {

using Snapshot = std::shared_ptr<const std::vector<unsigned char>>;

// Call these from queued work. The first gives null if no snapshot has the region's present bytes.
Snapshot find_snapshot(Region& region);
// Null if there is no room for another.
Snapshot take_snapshot(Region& region);
void restore_snapshot(Region& region, const Snapshot& snapshot);

// Sets each of these bytes, unless the whole region is known to be so already.
void fill_bytes(Region& region, Span span, unsigned char value);

// Copies and libraries count their writes in Region::edits. Call this after a kernel that did not.
void distrust_edit_counts();

}  // namespace emulator
