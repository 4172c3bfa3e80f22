// This file is hot.
#include <algorithm>

#include "machine/access.h"

namespace emulator {

namespace {

// Counting the smaller offsets has no branches to mispredict, as an insertion sort has.
void sort_many(Shape& shape) {
  std::int32_t offsets[kWarpSize];
  for (unsigned i = 0; i < kWarpSize; ++i)
    offsets[i] = i < shape.run_count ? shape.runs[i].offset : INT32_MAX;
  std::uint32_t places[kWarpSize] = {}, equals[kWarpSize] = {};
  for (unsigned other = 0; other < shape.run_count; ++other) {
    for (unsigned i = 0; i < kWarpSize; ++i) places[i] += offsets[other] < offsets[i] ? 1 : 0;
  }
  for (unsigned i = 0; i < shape.run_count; ++i)
    shape.pieces[places[i] + equals[places[i]]++] = {offsets[i], shape.bytes_of(shape.runs[i])};
}

void sort_pieces(Shape& shape) {
  constexpr unsigned kMostMoves = 8;
  Shape::Piece* const pieces = shape.pieces;
  for (unsigned i = 0, moves = 0; i < shape.run_count; ++i) {
    const Shape::Run& run = shape.runs[i];
    unsigned at = i;
    for (; at > 0 && pieces[at - 1].offset > run.offset; --at) pieces[at] = pieces[at - 1];
    pieces[at] = {run.offset, shape.bytes_of(run)};
    if ((moves += i - at) > kMostMoves) return sort_many(shape);
  }
}

}  // namespace

void Shape::analyze_roughly() {
  constexpr unsigned kMostBreaks = 3;
  unsigned breaks = 0;
  for (unsigned lane = 1; lane < kWarpSize; ++lane)
    breaks += ((offsets.words[lane] - offsets.words[lane - 1]) & ~bytes) != 0 ? 1 : 0;
  if (breaks <= kMostBreaks) return analyze();
  std::int32_t low = 0, high = 0;
  std::uint32_t all = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    low = std::min(low, offset_of(lane));
    high = std::max(high, offset_of(lane));
    all |= offsets.words[lane];
  }
  const std::uint32_t size = bytes;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) pieces[lane] = {offset_of(lane), size};
  lowest = low;
  highest = high;
  misalignment = all;
  run_count = piece_count = kWarpSize;
  runs[0] = {};
}

void Shape::analyze() {
  const auto step = static_cast<std::int64_t>(bytes);
  run_count = misalignment = 0;
  for (const unsigned lane : Each{lanes}) {
    const std::int32_t offset = offset_of(lane);
    misalignment |= static_cast<std::uint32_t>(offset);
    Run* run = run_count > 0 ? &runs[run_count - 1] : nullptr;
    if (run != nullptr && run->first_lane + run->lanes == lane) {
      if (run->lanes == 1 && offset == run->offset) run->is_broadcast = true;
      if (offset == run->offset + (run->is_broadcast ? 0 : run->lanes * step)) {
        ++run->lanes;
        continue;
      }
    }
    runs[run_count++] = {offset, static_cast<std::uint8_t>(lane), 1, false};
  }

  sort_pieces(*this);
  const auto end_of = [](const Piece& piece) { return std::int64_t{piece.offset} + piece.bytes; };
  piece_count = 1;
  for (unsigned i = 1; i < run_count; ++i) {
    Piece& last = pieces[piece_count - 1];
    if (pieces[i].offset > end_of(last)) {
      pieces[piece_count++] = pieces[i];
    } else {
      last.bytes =
          static_cast<std::uint32_t>(std::max(end_of(last), end_of(pieces[i])) - last.offset);
    }
  }
  lowest = pieces[0].offset;
  highest = static_cast<std::int32_t>(end_of(pieces[piece_count - 1]) - step);
}

}  // namespace emulator
