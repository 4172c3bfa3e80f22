// This file is hot.
#include "machine/warp.h"

#include <algorithm>
#include <utility>

#include "machine/core.h"
#include "machine/lanewise.h"
#include "platform/text.h"

namespace emulator {
namespace {

using State = Path::State;

constexpr int kJumpsPerTurn = 4096;
constexpr std::uint64_t kStepsPerTurn = 16;  // about what changing warps costs
constexpr std::uint32_t kDeepestCall = 4096;
constexpr std::uint32_t kMostLocalRows = (512 << 10) / 4;  // a GPU allows 512 KiB a thread

// Whether `a` is further back than `b`. A path inside a call is past one that has yet to make it.
bool is_behind(const Path& a, const Path& b) {
  const Frame* frames[] = {a.frame, b.frame};
  const Instruction* at[] = {a.next, b.next};
  bool is_inside[] = {false, false};
  while (frames[0] != frames[1]) {
    const int deeper = frames[0]->depth >= frames[1]->depth ? 0 : 1;
    at[deeper] = frames[deeper]->call;
    frames[deeper] = frames[deeper]->caller;
    is_inside[deeper] = true;
  }
  if (at[0] != at[1]) return at[0] < at[1];
  return is_inside[0] != is_inside[1] ? is_inside[1] : first_of(a.lanes) < first_of(b.lanes);
}

// Where a path is, as seen from a frame that it runs in or was called from. Else null.
const Instruction* position_in(const Frame& frame, const Path& path) {
  const Instruction* at = path.next;
  const Frame* inner = path.frame;
  for (; inner->depth > frame.depth; inner = inner->caller) at = inner->call;
  return inner == &frame ? at : nullptr;
}

Lanes lanes_of_warp(const Grid& grid, unsigned warp) {
  const std::uint64_t threads = grid.threads.count() - warp * kWarpSize;
  return threads >= kWarpSize ? kAllLanes : (1U << threads) - 1;
}

}  // namespace

Warp::Warp(Block& owner, unsigned number)
    : block(owner), core(owner.core), index(number), existing(lanes_of_warp(core.grid, number)) {}

void Warp::start(const Context& entry) {
  live = existing;
  returned_early = 0;
  polled_ = polled_before_ = 0;
  if (frames_.empty()) frames_.emplace_back();
  Frame& first = frames_.front() = {&entry, nullptr, nullptr, 0, 0, 0, existing};
  make_room(first, existing);
  parked_.clear();
  parked_.push_back({existing, &first, entry.routine->instructions.data(), State::kReady, 0});
}

void Warp::make_room(const Frame& frame, Lanes lanes) {
  const Routine& routine = frame.routine();
  if (registers_.size() < frame.first_row + routine.rows)
    registers_.resize(frame.first_row + routine.rows);
  if (locals_.size() < frame.first_local_row + routine.local_rows)
    locals_.resize(frame.first_local_row + routine.local_rows);
  for (std::uint32_t row = routine.parameter_rows; row < routine.local_rows; ++row)
    fill(&locals_[frame.first_local_row + row], kPoison, lanes);
}

void Warp::enter(Frame& frame) {
  path_.frame = &frame;
  bases_[0] = registers_.data() + frame.first_row;
  bases_[1] = const_cast<Row*>(frame.routine().constants.data());
}

Row* Warp::rows(const Path& path, Slot slot) {
  return slot.is_constant ? const_cast<Row*>(&path.frame->routine().constants[slot.row])
                          : &registers_[path.frame->first_row + slot.row];
}

Waiting Warp::waiting(const Path& path) {
  const bool is_past = path.state == State::kAtBarrier || path.state == State::kInMeeting;
  return {this, path.lanes, path.frame->context->site_of(*(path.next - (is_past ? 1 : 0)))};
}

void Warp::park() {
  if (path_.lanes != 0) parked_.push_back({path_.lanes, path_.frame, path_.next, State::kReady, 0});
  path_.next = nullptr;
}

void Warp::part(const Instruction* next, Lanes lanes, State state, unsigned barrier) {
  if (lanes == 0) return;
  parked_.push_back({lanes, path_.frame, next, state, static_cast<std::uint8_t>(barrier)});
  path_.lanes &= ~lanes;
  park();
}

void Warp::wait(State state, unsigned barrier) {
  if (state == State::kYielding) core.waits_for_global |= polls_global_;
  part(path_.next, active, state, barrier);
}

void Warp::retry(const Instruction& instruction) {
  core.waits_for_global |= polls_global_;
  part(&instruction, active, State::kYielding);
}

void Warp::hold_back(const Instruction& instruction, Lanes lanes) {
  if (lanes == 0) return;
  parked_.push_back({lanes, path_.frame, &instruction, State::kReady, 0});
  path_.lanes &= ~lanes;
  active &= ~lanes;
}

void Warp::note_poll(std::uint64_t what, bool is_global) {
  polled_ = (polled_ * 31 + what) << 1 | 1;
  has_polled_ = true;
  polls_global_ |= is_global;
}

void Warp::jump_back_or_yield(const Instruction& target, Lanes lanes) {
  const bool repeats = polled_ != 0 && polled_ == std::exchange(polled_before_, polled_);
  polled_ = 0;
  if (repeats || (fuel_ <= 0 && has_polled_)) {
    core.waits_for_global |= polls_global_;
    part(&target, lanes, State::kYielding);
  } else if (fuel_ <= 0) {
    part(&target, lanes, State::kReady);
  } else {
    jump(target, lanes);
  }
}

bool Warp::gather_all_lanes(const Instruction& instruction, const char* name) {
  if (active == kAllLanes) return true;
  gathering_for_ = name;
  part(&instruction, active, State::kAwaitingRest);
  return false;
}

bool Warp::call(const Instruction& instruction, const Context& callee) {
  Frame& caller = *path_.frame;
  const std::uint32_t first_local_row = caller.first_local_row + caller.routine().local_rows;
  if (caller.depth == kDeepestCall || first_local_row + callee.routine->local_rows > kMostLocalRows)
    return false;

  // Lanes that come late join those that are still inside.
  Frame* frame = nullptr;
  for (const Path& other : parked_) {
    Frame* inner = other.frame;
    while (inner->depth > caller.depth + 1) inner = inner->caller;
    if (inner->caller == &caller && inner->call == &instruction && inner->context == &callee)
      frame = inner;
  }
  const bool joins = frame != nullptr;
  if (!joins) {
    if (spare_frames_.empty()) spare_frames_.push_back(&frames_.emplace_back());
    frame = spare_frames_.back();
    spare_frames_.pop_back();
    *frame = {&callee,
              &caller,
              &instruction,
              caller.first_row + caller.routine().rows,
              first_local_row,
              caller.depth + 1,
              0};
  }
  frame->lanes |= active;
  make_room(*frame, active);
  if (const Lanes rest = path_.lanes & ~active; rest != 0)
    parked_.push_back({rest, &caller, path_.next, State::kReady, 0});
  path_.lanes = active;
  path_.next = callee.routine->instructions.data();
  enter(*frame);
  rejoin_ = nullptr;
  if (joins || --fuel_ <= 0) park();
  return true;
}

void Warp::leave(Frame& frame, Lanes lanes) {
  frame.lanes &= ~lanes;
  if (frame.lanes == 0 && frame.caller != nullptr) spare_frames_.push_back(&frame);
}

void Warp::return_from_call() {
  Frame& frame = *path_.frame;
  if (const Lanes rest = path_.lanes & ~active; rest != 0)
    parked_.push_back({rest, &frame, path_.next, State::kReady, 0});
  leave(frame, active);
  path_.lanes = active;
  path_.next = frame.call + 1;
  enter(*frame.caller);
  rejoin_ = nullptr;
  if (!parked_.empty()) park();
}

void Warp::exit(Lanes lanes) {
  if (lanes == 0) return;
  for (AsyncQueue* queue : {&copies, &bulk_copies, &matrix_products}) queue->finish_all(lanes);
  lanes &= live;
  if (lanes == 0) return;
  for (Frame* frame = path_.frame; frame != nullptr; frame = frame->caller) leave(*frame, lanes);
  live &= ~lanes;
  active &= ~lanes;
  block.live_threads -= count_of(lanes);
  core.exited_threads += count_of(lanes);
  path_.lanes &= ~lanes;
  if (path_.lanes == 0) path_.next = nullptr;
}

void Warp::kill(Lanes lanes, Error error) {
  core.require_one_core();
  if (core.outcome.error == Error::kNone) core.outcome.error = error;
  for (AsyncQueue* queue : {&copies, &bulk_copies, &matrix_products}) queue->take_all(lanes);
  exit(lanes & path_.lanes);
}

void Warp::report(const Instruction& instruction, const Problem& problem) {
  core.require_one_core();
  const Waiting where{this, active != 0 ? active : existing, site_of(instruction)};
  for (Observer* observer : core.observers) observer->on_problem(where, problem);
}

void Warp::fail(const Instruction& instruction, const Problem& problem, Error error) {
  report(instruction, problem);
  core.abandon(error);
  path_.next = nullptr;
  path_.lanes = active = 0;
}

bool Warp::choose_path() {
  const auto is_meeting = [](const Path& path) { return path.state == State::kInMeeting; };
  if (std::any_of(parked_.begin(), parked_.end(), is_meeting)) release_meetings(*this, false);
  const Path* first = nullptr;
  for (const Path& path : parked_) {
    if (path.state == State::kReady && (first == nullptr || is_behind(path, *first))) first = &path;
  }
  if (first == nullptr) return false;
  path_ = *first;
  enter(*path_.frame);
  rejoin_ = nullptr;
  std::size_t kept = 0;
  for (const Path& path : parked_) {
    const bool can_join = path.state == State::kReady || path.state == State::kAwaitingRest;
    if (can_join && path.frame == path_.frame && path.next == path_.next) {
      path_.lanes |= path.lanes;
      continue;
    }
    const Instruction* at = can_join ? position_in(*path_.frame, path) : nullptr;
    if (at != nullptr && at > path_.next && (rejoin_ == nullptr || at < rejoin_)) rejoin_ = at;
    parked_[kept++] = path;
  }
  parked_.resize(kept);
  return true;
}

template <bool ShowsInstructions>
void Warp::run_path() {
  std::uint64_t steps = 0;
  const Instruction* instruction = path_.next;
  do {
    ++steps;
    const Lanes lanes =
        instruction->guard == Guard::kNone ? path_.lanes : lanes_where(*instruction);
    if (!ShowsInstructions && lanes == 0) {
      ++instruction;
      continue;
    }
    if (!ShowsInstructions && instruction->only_jumps_forward && lanes == path_.lanes &&
        rejoin_ == nullptr) {
      instruction = &instruction->details_as<Instruction>();
      continue;
    }
    path_.next = instruction + 1;
    active = lanes;
    if constexpr (ShowsInstructions) {
      for (Observer* observer : core.observers) observer->on_instruction(*this, *instruction);
    }
    if (active != 0) instruction->run(*this, *instruction);
    instruction = path_.next;
  } while (instruction != nullptr && instruction != rejoin_);
  path_.next = instruction;
  if (instruction != nullptr) park();
  block.steps += steps;
  core.outcome.steps += steps;
}

void Warp::run_path_wide() { run_path<false>(); }

void Warp::take_turn() {
  for (Path& path : parked_) {
    if (path.state == State::kYielding) path.state = State::kReady;
  }
  fuel_ = kJumpsPerTurn;
  has_polled_ = polls_global_ = false;
  block.steps += kStepsPerTurn;
  while (fuel_ > 0 && !core.is_abandoned && choose_path()) {
    if (core.shows_instructions) {
      run_path<true>();
    } else if (core.is_wide) {
      run_path_wide();
    } else {
      run_path<false>();
    }
  }
}

bool Warp::release_stuck_lanes() {
  if (release_meetings(*this, false) || release_meetings(*this, true)) return true;
  for (const Path& path : parked_) {
    if (path.state != State::kAwaitingRest) continue;
    core.require_one_core();
    const Problem problem{
        "warp-mask",
        text("only ", count_of(path.lanes), " of the warp's 32 lanes call ", gathering_for_),
        "The whole warp must make this call together. Move it out of any `if` that some lanes "
        "skip, and launch blocks whose size is a multiple of 32."};
    for (Observer* observer : core.observers) observer->on_problem(waiting(path), problem);
    core.abandon(Error::kIllegalInstruction);
    return true;
  }
  return false;
}

}  // namespace emulator
