// %tid, %ctaid and the other registers through which a thread knows where and when it is.
// This file is hot.
#include "machine/core.h"
#include "machine/instructions/families.h"
#include "machine/lanewise.h"

namespace emulator {
namespace {

using std::uint64_t;

// `part` is the axis of a register that has three, and else the lane.
struct Special {
  std::string_view name;
  enum { kUniform, kByLane } kind;
  uint64_t (*value)(Warp& warp, unsigned part);
};

// Time passes whenever it is read, so a loop that waits for the clock ends.
uint64_t read_clock(Warp& warp, unsigned /*part*/) {
  warp.core.require_one_core();
  return warp.core.device.nanoseconds += 1000;
}

const Grid& grid_of(const Warp& warp) { return warp.core.grid; }

// clang-format off
constexpr Special kSpecials[] = {
  {"%ntid", Special::kUniform, [](Warp& w, unsigned axis) -> uint64_t { return grid_of(w).threads[axis]; }},
  {"%ctaid", Special::kUniform, [](Warp& w, unsigned axis) -> uint64_t { return w.block.position[axis]; }},
  {"%nctaid", Special::kUniform, [](Warp& w, unsigned axis) -> uint64_t { return grid_of(w).blocks[axis]; }},
  {"%laneid", Special::kByLane, [](Warp&, unsigned lane) -> uint64_t { return lane; }},
  {"%lanemask_eq", Special::kByLane, [](Warp&, unsigned lane) -> uint64_t { return 1U << lane; }},
  {"%lanemask_lt", Special::kByLane, [](Warp&, unsigned lane) -> uint64_t { return (1U << lane) - 1; }},
  {"%lanemask_le", Special::kByLane, [](Warp&, unsigned lane) -> uint64_t { return (2U << lane) - 1; }},
  {"%lanemask_ge", Special::kByLane, [](Warp&, unsigned lane) -> uint64_t { return kAllLanes << lane; }},
  {"%lanemask_gt", Special::kByLane, [](Warp&, unsigned lane) -> uint64_t { return ~((2U << lane) - 1); }},
  {"WARP_SZ", Special::kUniform, [](Warp&, unsigned) -> uint64_t { return kWarpSize; }},
  {"%warpid", Special::kUniform, [](Warp& w, unsigned) -> uint64_t { return w.index; }},
  {"%nwarpid", Special::kUniform, [](Warp&, unsigned) -> uint64_t { return 64; }},
  {"%smid", Special::kUniform, [](Warp& w, unsigned) -> uint64_t { return w.block.index % grid_of(w).multiprocessors; }},
  {"%nsmid", Special::kUniform, [](Warp& w, unsigned) -> uint64_t { return grid_of(w).multiprocessors; }},
  {"%clock", Special::kUniform, read_clock},
  {"%clock64", Special::kUniform, read_clock},
  {"%globaltimer", Special::kUniform, read_clock},
  {"%globaltimer_lo", Special::kUniform, read_clock},
  {"%clock_hi", Special::kUniform, [](Warp& w, unsigned) { return read_clock(w, 0) >> 32; }},
  {"%globaltimer_hi", Special::kUniform, [](Warp& w, unsigned) { return read_clock(w, 0) >> 32; }},
  {"%dynamic_smem_size", Special::kUniform, [](Warp& w, unsigned) -> uint64_t { return grid_of(w).dynamic_shared_bytes; }},
  {"%total_smem_size", Special::kUniform, [](Warp& w, unsigned) -> uint64_t { return w.block.shared.size(); }},
  {"%is_explicit_cluster", Special::kUniform, [](Warp& w, unsigned) -> uint64_t { return grid_of(w).cluster.count() > 1; }},
  {"%clusterid", Special::kUniform, [](Warp& w, unsigned axis) -> uint64_t { return w.block.position[axis] / grid_of(w).cluster[axis]; }},
  {"%nclusterid", Special::kUniform, [](Warp& w, unsigned axis) -> uint64_t { return grid_of(w).blocks[axis] / grid_of(w).cluster[axis]; }},
  {"%cluster_ctaid", Special::kUniform, [](Warp& w, unsigned axis) -> uint64_t { return w.block.position[axis] % grid_of(w).cluster[axis]; }},
  {"%cluster_nctaid", Special::kUniform, [](Warp& w, unsigned axis) -> uint64_t { return grid_of(w).cluster[axis]; }},
  {"%cluster_ctarank", Special::kUniform, [](Warp& w, unsigned) -> uint64_t { return w.block.rank; }},
  {"%cluster_nctarank", Special::kUniform, [](Warp& w, unsigned) -> uint64_t { return grid_of(w).cluster.count(); }},
  {"%emulator_is_cooperative", Special::kUniform, [](Warp& w, unsigned) -> uint64_t { return grid_of(w).is_cooperative; }},
};
// clang-format on

void read_thread_position(Warp& warp, const Instruction& instruction) {
  warp.write(instruction.operands[0],
             &warp.core.thread_positions[3 * warp.index + instruction.variant], 1);
}

void read_uniform(Warp& warp, const Instruction& instruction) {
  warp.write_to_all(instruction.operands[0],
                    instruction.details_as<Special>().value(warp, instruction.variant));
}

void read_by_lane(Warp& warp, const Instruction& instruction) {
  for (const unsigned lane : Each{warp.active})
    set(warp.rows(instruction.operands[0]), lane,
        instruction.details_as<Special>().value(warp, lane));
}

}  // namespace

std::optional<Slot> special_register(Decoder& decoder, std::string_view name) {
  std::uint32_t axis = 0;
  if (name.size() > 2 && name[name.size() - 2] == '.' && name.back() >= 'x' && name.back() <= 'z') {
    axis = static_cast<std::uint32_t>(name.back() - 'x');
    name.remove_suffix(2);
  }
  const Special* found = nullptr;
  for (const Special& special : kSpecials) {
    if (special.name == name) found = &special;
  }
  if (found == nullptr && name != "%tid") return std::nullopt;
  const Slot slot = decoder.scratch();
  const Handler handler = found == nullptr                   ? vectorized<read_thread_position>()
                          : found->kind == Special::kUniform ? vectorized<read_uniform>()
                                                             : read_by_lane;
  Instruction& instruction = decoder.emit(handler, {slot});
  instruction.details = found;
  instruction.variant = axis;
  return slot;
}

}  // namespace emulator
