// This file is hot. It has the Meter's instructions and barriers; meter_memory.cpp has the rest.
#include "profile/meter.h"

#include <cmath>
#include <utility>

#include "profile/speeds.h"

namespace emulator {
namespace {

double hypotenuse(double a, double b) { return std::sqrt(a * a + b * b); }

Lanes lanes_that_stay(const Warp& warp, Instruction branch) {
  branch.guard = branch.guard == Guard::kIfTrue ? Guard::kIfFalse : Guard::kIfTrue;
  return warp.lanes_where(branch);
}

}  // namespace

Meter::Meter(const Card& card, const Residence& residence, Listings& listings)
    : caches(residence.l1_bytes, residence.warps),
      card_(card),
      residence_(residence),
      listings_(listings) {}

Meter::BlockState& Meter::state_of(const Block& block) {
  return clusters_[block.cluster.slot][block.rank];
}

void Meter::on_start(Cluster& cluster) {
  Core& core = cluster.blocks.front().core;
  core.shows_instructions = core.shows_local_accesses = true;
  if (clusters_.size() <= cluster.slot) clusters_.resize(cluster.slot + 1);
  clusters_[cluster.slot].resize(cluster.blocks.size());
  for (const Block& block : cluster.blocks) {
    BlockState& state = state_of(block);
    state.number = ++blocks_started_;
    state.is_running = true;
    state.start = state.phase_start = horizon_;
    state.work = {};
    state.warps.resize(block.warps.size());
    for (WarpState& warp : state.warps) {
      warp.clock = warp.floor = horizon_;
      warp.lines_read = warp.loop_count = 0;
      warp.groups.clear();
      warp.batches.clear();
      warp.failed_test = nullptr;
    }
  }
  shapes_base_ += std::uint64_t{1} << 40;  // each rehearsal numbers its shapes afresh
  running_ = nullptr;
}

void Meter::on_end(Cluster& cluster) {
  for (const Block& block : cluster.blocks) {
    BlockState& state = state_of(block);
    end_phase(state, 0);
    state.is_running = false;
    state.work.lifetime = state.phase_start - state.start;
    work.blocks.push_back(state.work);
    horizon_ = later(horizon_, state.phase_start + speeds::kDramLatency);
  }
}

// From one barrier to the next, a block takes as long as its slowest warp, or as its busiest unit
// and the part of the warps' waiting that this does not hide.
void Meter::end_phase(BlockState& block, double latency) {
  Time end = block.phase_start;
  double own = 0;
  for (const WarpState& warp : block.warps) {
    end = later(end, warp.clock);
    own = std::max(own, warp.busy);
  }
  const double busy = *std::max_element(block.phase.begin(), block.phase.end());
  const auto duration = [&](double path) { return std::max(path, hypotenuse(busy, path - own)); };
  const Time path = end - block.phase_start;
  block.phase_start = block.phase_start + Time{duration(path.warm), duration(path.cold)} + latency;
  block.work.busy += std::max(busy, own);
  block.phase = {};
  for (WarpState& warp : block.warps) {
    warp.clock = warp.floor = block.phase_start;
    warp.busy = 0;
  }
}

void Meter::on_barrier(Block& block, const std::vector<Waiting>& waiting) {
  if (waiting.empty()) return;
  const double cycles = speeds::kBarrierCyclesOfAWarp * static_cast<double>(waiting.size());
  SiteWork& site = work.sites[waiting.front().site < work.sites.size() ? waiting.front().site : 0];
  site.demand[kBarrierUnit] += cycles;
  site.waiting += (speeds::kBarrierLatency + cycles) * static_cast<double>(waiting.size());
  end_phase(state_of(block), speeds::kBarrierLatency + cycles);
}

void Meter::on_grid_barrier() {
  for (std::vector<BlockState>& cluster : clusters_)
    for (BlockState& block : cluster)
      if (block.is_running) end_phase(block, speeds::kGridBarrierLatency);
}

void Meter::on_signal(Cluster& cluster, Warp* warp, const void* object) {
  Time& signal = signals_[object];
  const bool is_copy = warp == nullptr || &warp->block.cluster != &cluster;
  signal = later(signal, is_copy ? landing_ : state_of(warp->block).warps[warp->index].clock);
}

void Meter::on_wait(Warp& warp, const void* object) {
  // The warps of a group meet here, but their products have already set their clocks.
  if (&warp == running_ && step_->kind == Step::Kind::kGroupWait) return;
  WarpState& state = state_of(warp.block).warps[warp.index];
  const Time end = later(state.clock, signals_[object]);
  if (&warp == running_) work.sites[site_].waiting += end.cold - state.clock.cold;
  state.clock = state.floor = end;
  state.failed_test = nullptr;
}

Meter::Site& Meter::site_at(const Warp& warp, const Instruction& instruction, SiteId id) {
  if (id >= sites_.size()) {
    sites_.resize(id + 64);
    work.sites.resize(id + 64);
  }
  Site& site = sites_[id];
  if (site.is_known) return site;
  const Routine& routine = warp.frame().routine();
  std::vector<Step>& steps = listings_[&routine];
  if (steps.empty()) steps = listing_of(routine, card_, residence_.register_limit);
  site.is_known = true;
  site.step =
      &steps[static_cast<std::size_t>(instruction.statement - routine.function->statements.data())];
  site.starts_step = &instruction == routine.instructions.data() ||
                     (&instruction - 1)->statement != instruction.statement;
  return site;
}

void Meter::charge(Unit unit, double cycles) {
  work.sites[site_].demand[unit] += cycles;
  block_->phase[unit] += cycles;
}

// Returns the cycles for which it keeps its own warp busy.
double Meter::issue(const Step& step, unsigned lanes) {
  const InstructionCost& cost = step.cost;
  const auto pipe = static_cast<unsigned>(cost.pipe);
  const double instructions = cost.instructions + step.spills;
  charge(kIssueUnit, instructions / speeds::kSchedulers);
  if (cost.pipe_cycles != 0)
    charge(static_cast<Unit>(pipe), cost.pipe_cycles / speeds::kSchedulers);
  work.instructions[pipe] += cost.instructions;
  work.flops[pipe] += static_cast<double>(cost.flops) * lanes;
  block_->work.instructions += instructions;
  if (cost.pipe < Pipe::kMemory) {
    work.arithmetic_instructions += cost.instructions;
    work.arithmetic_lanes += static_cast<double>(cost.instructions) * lanes;
  }
  if (step.spills != 0) {
    work.spilled_bytes += step.spills * 4.0 * kWarpSize;
    work.instructions[static_cast<unsigned>(Pipe::kMemory)] += step.spills;
    access_local(step.spilled_results, true, 0);
    access_local(step.spills - step.spilled_results, false, 0);
  }
  return step.kind == Step::Kind::kGroupProduct ? instructions
                                                : std::max<double>(instructions, cost.pipe_cycles);
}

// The warp's clock waits for a value, and then for its own work.
void Meter::advance(const Value& awaited, double busy) {
  const double stall = awaited.ready.cold - warp_->clock.cold;
  if (stall > 0) work.sites[awaited.maker].waiting += stall;
  warp_->clock = later(warp_->clock, awaited.ready) + busy;
  warp_->busy += busy;
}

void Meter::set_result(const Time& ready) {
  for (const std::uint32_t row : step_->writes) warp_->values[first_row_ + row] = {ready, site_};
}

void Meter::on_instruction(Warp& warp, const Instruction& instruction) {
  const SiteId id = warp.site_of(instruction);
  const Site& site = site_at(warp, instruction, id);
  if (&warp != running_) {
    running_ = &warp;
    block_ = &state_of(warp.block);
    warp_ = &block_->warps[warp.index];
  }
  const Step& step = *(step_ = site.step);
  if (!site.starts_step) return;
  site_ = id;
  first_row_ = warp.frame().first_row;
  const std::size_t rows = first_row_ + warp.frame().routine().rows;
  if (warp_->values.size() < rows) warp_->values.resize(rows);

  if (step.leader != 0) {
    const auto merged = warp_->merged.find(&step - step.leader);
    if (merged != warp_->merged.end()) return set_result(merged->second);
  }

  // How often a warp tries an mbarrier is the emulator's doing. Only the signal's time counts.
  if (step.tests_mbarrier) {
    if (std::exchange(warp_->failed_test, &step) != &step) warp_->before_test = warp_->clock;
    warp_->clock = warp_->floor = warp_->before_test;
  }

  Value awaited{warp_->floor, id};
  for (const std::uint32_t row : step.reads) {
    const Value& value = warp_->values[first_row_ + row];
    if (value.ready.cold > awaited.ready.cold) awaited.maker = value.maker;
    awaited.ready = later(awaited.ready, value.ready);
  }
  if (step.kind == Step::Kind::kLoad || step.kind == Step::Kind::kStore) {
    Time& last_store = warp_->last_store[static_cast<unsigned>(step.order)];
    awaited.ready = later(awaited.ready, last_store);
    if (step.kind == Step::Kind::kStore) last_store = awaited.ready;
  }
  start_ = awaited.ready;
  // An instruction that the assembler removes makes nobody wait: those who need its result do.
  if (step.cost.instructions != 0) {
    advance(awaited, issue(step, count_of(warp.active)));
    set_result(start_ + step.cost.latency);
  } else {
    for (const std::uint32_t row : step.writes) warp_->values[first_row_ + row] = awaited;
  }
  if (step.kind > Step::Kind::kStore) steer(warp, instruction);
}

// Branches and waits, which decide what may start when.
void Meter::steer(const Warp& warp, const Instruction& instruction) {
  const Step& step = *step_;
  if (step.kind == Step::Kind::kPredicatedBranch) {
    warp_->floor = start_;
    // If some lanes do not jump, the statements run and are counted then.
    if (step.count == 0 || lanes_that_stay(warp, instruction) != 0) return;
    for (const Step* skipped = &step + 1; skipped <= &step + step.count; ++skipped) {
      advance({start_, site_}, issue(*skipped, 0));
      if (skipped->order != Step::Order::kShared) continue;
      charge(kL1Unit, 1);
      work.sites[site_].memory = SiteWork::Memory::kShared;
      work.sites[site_].fewest_l1_cycles += 1;
    }
  } else if (step.kind == Step::Kind::kBranch ||
             (step.kind == Step::Kind::kLoopExit && ++warp_->loop_count % step.unrolled == 0)) {
    advance({warp_->clock + speeds::kBranchLatency, site_}, 0);
    warp_->floor = warp_->clock;
  } else if (step.kind == Step::Kind::kCommit) {
    warp_->groups.push_back(warp_->copy);
  } else if (step.kind == Step::Kind::kWait) {
    if (step.count == 0) warp_->groups.push_back(warp_->copy);
    for (; warp_->groups.size() > step.count; warp_->groups.pop_front())
      advance(warp_->groups.front(), 0);
    warp_->floor = warp_->clock;
  } else if (step.kind >= Step::Kind::kGroupProduct) {
    multiply_in_background();
  }
}

// A wgmma runs while its warp goes on. It ends after the warp's last one, and no sooner than the
// tensor cores can have done all that the block has asked of them since the last barrier.
void Meter::multiply_in_background() {
  if (step_->kind == Step::Kind::kGroupProduct) {
    work.has_group_products = true;
    const Time alone = later(warp_->product.ready, warp_->clock) + step_->cost.pipe_cycles;
    warp_->product = {later(alone, block_->phase_start + block_->phase[kTensorUnit]), site_};
  } else if (step_->kind == Step::Kind::kGroupCommit) {
    warp_->batches.push_back({warp_->product.ready + speeds::kGroupProductLatency, site_});
  } else {
    const double before = warp_->clock.cold;
    for (; warp_->batches.size() > step_->count; warp_->batches.pop_front())
      advance(warp_->batches.front(), 0);
    warp_->busy += warp_->clock.cold - before;  // the tensor cores were working for it
    warp_->floor = warp_->clock;
  }
}

}  // namespace emulator
