#include "profile/estimator.h"

#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "profile/diagnosis.h"
#include "profile/meter.h"
#include "profile/registers.h"
#include "profile/tally.h"

namespace emulator {
namespace {

constexpr double kShareOfTheRun = 1.0 / 32;  // that repeated estimates may add
constexpr double kStepsOfAnEstimate = 2000;  // what one costs, however small its launch
constexpr double kTensorFlopsOfAStep = 100;  // that the machine does in the time of one
constexpr double kFarLonger = 4;             // a block, than the average
constexpr std::size_t kMostRemembered = 4096, kAlwaysSampled = 16;

std::uint64_t mixed(std::uint64_t hash, std::uint64_t number) {
  return (hash ^ number) * 0x100000001b3U;
}

std::uint64_t hash_of_sizes(const Grid& grid) {
  std::uint64_t hash = mixed(0xcbf29ce484222325U, grid.dynamic_shared_bytes);
  for (unsigned axis = 0; axis < 3; ++axis)
    hash = mixed(mixed(hash, grid.blocks[axis]), grid.threads[axis]);
  return hash;
}

// Up to `count` clusters, such that any number of the first ones are spread evenly over the grid.
// Each axis advances by an irrational share of its length.
std::vector<std::uint64_t> spread_over(Extent clusters, std::uint64_t count) {
  constexpr double kStrides[] = {0.6180339887, 0.4142135624, 0.7320508076};
  std::vector<std::uint64_t> chosen;
  std::set<std::uint64_t> seen;
  for (std::uint64_t turn = 0; chosen.size() < count; ++turn) {
    std::uint64_t index = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const double place = std::fmod(0.5 + static_cast<double>(turn) * kStrides[axis], 1);
      index = index * clusters[axis] + static_cast<std::uint64_t>(place * clusters[axis]);
    }
    if (seen.insert(index).second) chosen.push_back(index);
  }
  return chosen;
}

// Blocks that take their work from a shared counter: in a rehearsal, the first takes it all.
bool has_a_queue(const Work& work) {
  if (!work.takes_tickets || work.blocks.size() < 2) return false;
  return std::all_of(work.blocks.begin() + 1, work.blocks.end(), [&](const BlockWork& block) {
    return 20 * block.instructions < work.blocks.front().instructions;
  });
}

// On a GPU, all the blocks that are resident share that work.
void share_the_queue(LaunchSample& sample, const Card& card) {
  sample.blocks = std::min<double>(sample.blocks, sample.residence.blocks * card.multiprocessors);
  BlockWork each = sample.work.blocks.front();
  each.lifetime = {each.lifetime.warm / sample.blocks, each.lifetime.cold / sample.blocks};
  each.busy /= sample.blocks;
  sample.work.blocks.assign(static_cast<std::size_t>(sample.blocks), each);
  sample.scale = 1;
}

// Takes the meter's work, as a sample of a launch of this many blocks.
LaunchSample scaled_up(Meter& meter, const Residence& residence, double blocks, bool is_spread,
                       const Card& card) {
  const auto seen = static_cast<double>(meter.work.blocks.size());
  LaunchSample sample;
  sample.work = std::move(meter.work);
  sample.residence = residence;
  sample.blocks = blocks;
  sample.scale = blocks / seen;
  if (has_a_queue(sample.work)) share_the_queue(sample, card);
  const double all = seen * sample.scale;
  sample.dram = meter.caches.dram_traffic(seen, all, is_spread, useful_l2_bytes(card));
  sample.busiest_atomic_cycles = meter.caches.cycles_of_busiest_atomic_unit(seen, all);
  sample.chained_blocks = meter.chain.length(seen, all);
  return sample;
}

double effort_of(const Work& work, double steps) {
  return steps + work.flops[static_cast<unsigned>(Pipe::kTensor)] / kTensorFlopsOfAStep;
}

}  // namespace

struct Estimator::Known {
  unsigned registers = 0;
  Listings listings;
  bool has_waiting_blocks = false;
  bool takes_tickets = false;
  // By a hash of the launch's sizes and arguments, and of its sizes alone.
  std::map<std::uint64_t, Forecast> by_arguments, by_sizes;
};

Residence Estimator::residence_of(const Grid& grid, const Known& kernel) const {
  const auto threads = static_cast<unsigned>(grid.threads.count());
  const unsigned warps = (threads + kWarpSize - 1) / kWarpSize;
  Residence residence;
  residence.register_limit = register_limit(grid.program->kernel());
  // The launch is taken to be possible, whatever the guess at its registers.
  const unsigned that_fit = Card::kRegisters / ((warps + 3) / 4 * 4 * kWarpSize) / 8 * 8;
  residence.registers = std::min(kernel.registers, that_fit);
  residence.shared_bytes = grid.program->static_shared_bytes() + grid.dynamic_shared_bytes;
  residence.occupancy = occupancy_of(card_, threads, residence.registers, residence.shared_bytes);

  const std::uint64_t each =
      (grid.blocks.count() + card_.multiprocessors - 1) / card_.multiprocessors;
  residence.blocks = static_cast<unsigned>(
      std::max<std::uint64_t>(1, std::min<std::uint64_t>(each, residence.occupancy.blocks)));
  residence.warps = residence.blocks * warps;
  const std::size_t shared =
      residence.blocks * (residence.shared_bytes + card_.reserved_shared_bytes());
  residence.l1_bytes = 1024.0 * card_.l1_and_shared_kibibytes -
                       static_cast<double>(std::min(shared, card_.shared_bytes()));
  return residence;
}

// An endless loop is the real run's to find.
Grid Estimator::bounded(Grid grid) const {
  grid.step_limit = std::min<std::uint64_t>(grid.step_limit, is_thorough_ ? 1 << 28 : 1 << 22);
  return grid;
}

Estimator::Forecast Estimator::sample(const Grid& launched, const DeviceState& device,
                                      Known& kernel) {
  const Grid grid = bounded(launched);
  const Extent clusters{grid.blocks.x / grid.cluster.x, grid.blocks.y / grid.cluster.y,
                        grid.blocks.z / grid.cluster.z};
  const std::uint64_t all = clusters.count();
  const std::uint64_t wanted =
      std::min(all, is_thorough_ ? 256 : std::clamp<std::uint64_t>(all / 16, 4, 128));
  const double budget = is_thorough_ ? 1.5e6 : 3e5;

  const Residence residence = residence_of(grid, kernel);
  auto meter = std::make_unique<Meter>(card_, residence, kernel.listings);
  Outcome outcome;
  double steps = 0;
  std::vector<std::uint64_t> sampled;
  const auto watch = [&](const std::vector<std::uint64_t>& order, std::size_t count) {
    const auto next = order.begin() + static_cast<std::ptrdiff_t>(sampled.size());
    const std::vector<std::uint64_t> batch(next, next + static_cast<std::ptrdiff_t>(count));
    outcome = rehearse(grid, device, {meter.get()}, batch);
    steps += static_cast<double>(outcome.steps);
    allowance_ -= static_cast<double>(outcome.steps);
    sampled.insert(sampled.end(), batch.begin(), batch.end());
  };
  // How many more there is time for. Unless the first is very long, there are two.
  const auto affordable = [&]() -> std::size_t {
    if (outcome.error != Error::kNone) return 0;
    const double effort = effort_of(meter->work, steps);
    const double fewest = sampled.size() == 1 && effort < 4 * budget ? 1 : 0;
    const double more = (budget - effort) / effort * static_cast<double>(sampled.size());
    return std::min<std::size_t>(wanted - sampled.size(),
                                 static_cast<std::size_t>(std::max(fewest, more)));
  };

  const bool needs_company = grid.is_cooperative || kernel.has_waiting_blocks;
  if (needs_company) {
    // Blocks that wait for each other are taken together: the first ones, or else all.
    std::vector<std::uint64_t> order(grid.is_cooperative || all <= grid.resident_blocks ? all
                                                                                        : wanted);
    std::iota(order.begin(), order.end(), 0);
    watch(order, order.size());
  } else if (const auto order = spread_over(clusters, wanted); kernel.takes_tickets) {
    // Each rehearsal hands out the same tickets again, so the sample must be a single one. Two
    // blocks come first, to show a queue, and to say how many there is time for.
    watch(order, std::min<std::size_t>(2, wanted));
    if (const std::size_t more = has_a_queue(meter->work) ? 0 : affordable(); more > 0) {
      meter = std::make_unique<Meter>(card_, residence, kernel.listings);
      steps = 0;
      watch(order, std::exchange(sampled, {}).size() + more);
    }
  } else {
    for (std::size_t more = 1; more > 0 && !meter->work.takes_tickets;
         more = std::min(affordable(), 4 * sampled.size())) {
      watch(order, more);
    }
  }
  allowance_ -= kStepsOfAnEstimate;
  if ((meter->was_waiting && !kernel.has_waiting_blocks) ||
      (meter->work.takes_tickets && !kernel.takes_tickets)) {
    kernel.has_waiting_blocks |= meter->was_waiting;
    kernel.takes_tickets |= meter->work.takes_tickets;
    return this->sample(launched, device, kernel);
  }
  const bool is_cut_short = outcome.error == Error::kTimeout;
  if ((outcome.error != Error::kNone && !is_cut_short) || meter->work.blocks.empty()) return {};

  const std::size_t seen = meter->work.blocks.size();
  const bool is_queue = has_a_queue(meter->work);
  const LaunchSample sample = scaled_up(*meter, residence, static_cast<double>(grid.blocks.count()),
                                        !needs_company && !kernel.takes_tickets, card_);
  auto estimate = std::make_shared<Estimate>(estimate_of(sample, grid, card_));
  estimate->sampled_blocks = seen;
  estimate->is_cut_short = is_cut_short;
  return {estimate, steps * sample.scale, effort_of(sample.work, steps) * sample.scale,
          is_thorough_ ? sampled : std::vector<std::uint64_t>(), !needs_company && !is_queue};
}

// The block is rehearsed on what the launch has left behind, which mostly gives it the same work.
void Estimator::time_longest_block(Estimate& estimate, const Grid& grid, const DeviceState& device,
                                   const LaunchTally& tally) {
  Known& kernel = *kernels_.at(grid.program);
  Residence residence = residence_of(grid, kernel);
  residence.warps /= std::exchange(residence.blocks, 1);
  Meter meter(card_, residence, kernel.listings);
  const Outcome outcome = rehearse(bounded(grid), device, {&meter}, {tally.longest_cluster});
  allowance_ -= static_cast<double>(outcome.steps);
  if (outcome.error != Error::kNone || meter.work.blocks.empty()) return;
  const auto blocks = static_cast<double>(meter.work.blocks.size());
  charge_for_straggler(estimate, scaled_up(meter, residence, blocks, true, card_), grid, card_,
                       tally.longest_over_mean);
}

// A program may launch one kernel a million times. Its first launches are always sampled, and
// later ones while the allowance lasts; the rest take the estimate of the nearest earlier one.
void Estimator::discount(std::uint64_t steps) {
  allowance_ -= kShareOfTheRun * static_cast<double>(steps);
}

Estimator::Forecast Estimator::forecast(const Grid& grid, const DeviceState& device) {
  std::shared_ptr<Known>& known = kernels_[grid.program];
  if (!known) known = std::make_shared<Known>();
  Known& kernel = *known;
  if (kernel.registers == 0) kernel.registers = estimate_registers(*grid.program);
  const std::uint64_t sizes = hash_of_sizes(grid);
  std::uint64_t arguments = sizes;
  for (const unsigned char byte : grid.arguments) arguments = mixed(arguments, byte);

  if (allowance_ <= 0) {
    if (const auto same = kernel.by_arguments.find(arguments); same != kernel.by_arguments.end())
      return same->second;
    const auto alike = kernel.by_sizes.find(sizes);
    if (alike != kernel.by_sizes.end() && kernel.by_arguments.size() >= kAlwaysSampled)
      return alike->second;
  }
  Forecast forecast = sample(grid, device, kernel);
  Forecast kept = forecast;
  kept.wants_longest_block = false;
  if (kernel.by_arguments.size() < kMostRemembered || kernel.by_arguments.count(arguments) != 0)
    kernel.by_arguments[arguments] = kept;
  if (kernel.by_sizes.size() >= kMostRemembered) kernel.by_sizes.clear();
  kernel.by_sizes[sizes] = kept;
  return forecast;
}

std::shared_ptr<const Estimate> Estimator::confirm(const Forecast& forecast, const Grid& grid,
                                                   const DeviceState& device,
                                                   const LaunchTally& tally, std::uint64_t steps) {
  if (forecast.wants_longest_block && tally.longest_over_mean > kFarLonger)
    time_longest_block(*forecast.estimate, grid, device, tally);
  allowance_ += kShareOfTheRun * static_cast<double>(steps);
  if (!forecast.estimate || !forecast.estimate->is_cut_short) return forecast.estimate;
  auto mended = std::make_shared<Estimate>(*forecast.estimate);
  const double stretch = std::max(1.0, static_cast<double>(steps) / forecast.steps);
  mended->microseconds *= stretch;
  for (Estimate::Named& limit : mended->limits) limit.value *= limit.name == "launch" ? 1 : stretch;
  return mended;
}

}  // namespace emulator
