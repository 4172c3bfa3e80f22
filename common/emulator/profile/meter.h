// Watches blocks run, and adds up their Work. It also times each warp as if it ran alone: an
// instruction starts once its operands are ready, which may be before instructions that stand
// earlier in the same stretch without a branch, since the assembler would reorder them.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <vector>

#include "machine/core.h"
#include "profile/banks.h"
#include "profile/caches.h"
#include "profile/chain.h"
#include "profile/listing.h"
#include "profile/model.h"

namespace emulator {

// The steps of a Program's functions, each made when it is first run.
using Listings = std::map<const Routine*, std::vector<Step>>;

class Meter : public Observer {
 public:
  Meter(const Card& card, const Residence& residence, Listings& listings);

  Work work;
  Caches caches;
  Chain chain;
  bool was_waiting = false;  // a block has waited in vain, perhaps for one that is not sampled

  void on_start(Cluster& cluster) override;
  void on_end(Cluster& cluster) override;
  void on_instruction(Warp& warp, const Instruction& instruction) override;
  void on_access(const Access& access) override;
  void on_local_access(Warp& warp, const Request& request) override;
  void on_barrier(Block& block, const std::vector<Waiting>& waiting) override;
  void on_grid_barrier() override;
  void on_signal(Cluster& cluster, Warp* warp, const void* object) override;
  void on_wait(Warp& warp, const void* object) override;
  void on_endless(const Waiting& /*where*/, bool is_polling) override { was_waiting |= is_polling; }

 private:
  static constexpr unsigned kMostLoadsInFlight = 16;

  struct Value {
    Time ready;
    SiteId maker = 0;
  };
  struct WarpState {
    Time clock;                 // up to which it has issued
    Time floor;                 // the last branch or barrier, above which nothing moves
    double busy = 0;            // since the last barrier
    std::vector<Value> values;  // by row
    Time last_store[4];         // by Step::Order
    Time loads[kMostLoadsInFlight];
    unsigned load_count = 0, loop_count = 0;
    std::uint64_t lines_read = 0;
    Value copy;                         // cp.async, since the last commit
    std::deque<Value> groups;           // of those
    Value product;                      // the last wgmma
    std::deque<Value> batches;          // of those
    const Step* failed_test = nullptr;  // of an mbarrier, and the clock before its first try
    Time before_test;
    std::map<const Step*, Time>
        merged;  // when each wide access was ready; absent if it was not one
  };
  struct BlockState {
    std::uint32_t number = 0;
    bool is_running = false;
    Time start, phase_start;
    Demand phase{};  // since the last barrier
    BlockWork work;
    std::vector<WarpState> warps;
    std::map<std::size_t, Time> bulk_copies;  // when each began, by its place in shared memory
  };
  struct Site {
    bool is_known = false;
    const Step* step = nullptr;
    bool starts_step = false;
    // What bank_cycles gave last.
    std::uint64_t shape = 0;
    std::size_t alignment = 0;
    BankCycles banks;
    bool is_merged = false;
  };

  BlockState& state_of(const Block& block);
  Site& site_at(const Warp& warp, const Instruction& instruction, SiteId id);
  void charge(Unit unit, double cycles);
  double issue(const Step& step, unsigned lanes);
  void advance(const Value& awaited, double busy);
  void steer(const Warp& warp, const Instruction& instruction);
  void multiply_in_background();
  void set_result(const Time& ready);
  void end_phase(BlockState& block, double latency);

  const BankCycles& banks_of(const Access& access, BankRule rule);
  void access_shared(const Access& access);
  void add_shared_atomic(const Access& access);
  void access_global(const Access& access);
  void copy_in_bulk(const Access& access);
  void access_local(double lines, bool writes, double miss_share);

  const Card& card_;
  const Residence residence_;
  Listings& listings_;
  std::vector<Site> sites_;
  std::deque<std::vector<BlockState>> clusters_;  // by slot
  std::uint32_t blocks_started_ = 0;
  std::uint64_t shapes_base_ = 0;
  Time horizon_;  // clocks are never set back, so nothing needs clearing for the next block
  Time landing_;
  std::map<const void*, Time> signals_;
  std::set<std::size_t> swapped_words_;  // of shared memory, by float atomics

  // The instruction that is running.
  const Warp* running_ = nullptr;
  BlockState* block_ = nullptr;
  WarpState* warp_ = nullptr;
  const Step* step_ = nullptr;
  SiteId site_ = 0;
  std::uint32_t first_row_ = 0;
  Time start_;
};

}  // namespace emulator
