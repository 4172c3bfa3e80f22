#include "profile/diagnosis.h"

#include <map>

#include "machine/program.h"
#include "platform/text.h"
#include "profile/causes.h"
#include "profile/counts.h"
#include "profile/speeds.h"

namespace emulator {
namespace {

class Diagnosis {
 public:
  Diagnosis(const LaunchSample& sample, const Grid& grid, const Card& card)
      : sample_(sample),
        work_(sample.work),
        grid_(grid),
        card_(card),
        causes_(sample, grid, card),
        timing_(timing_of(sample, card)) {}

  const Timing& timing() const { return timing_; }

  Verdict verdict() const {
    const double launch = timing_.limits[kLaunchLimit];
    const double body = timing_.total - launch;
    if (body < launch) {
      const Verdict large = verdict_at_scale();
      if (is_waste(large.bottleneck)) {
        return {"launch",
                text("At this size, starting it takes longer than its work. On a large input its "
                     "bottleneck would be ",
                     large.bottleneck, ". ", large.advice),
                large.blamed};
      }
      return {"launch",
              "There is little to gain inside it: starting a kernel takes longer than this one's "
              "work. Give it more work, or merge it with its neighbours.",
              kLaunchLimit, true};
    }
    if (timing_.needed_dram > kNearEnough * (body - timing_.ramp)) return at_memory_speed();
    const unsigned busiest = busiest_limit();
    const double busy = timing_.limits[busiest];
    if (timing_.limits[kChainLimit] > kNearEnough * body) {
      return {kLimitNames[kChainLimit],
              "Each block waits for the one before it, so they finish one after another. Let each "
              "publish its own part before it waits, or use a second launch.",
              kChainLimit};
    }
    if (timing_.limits[kBlockStartLimit] > std::max(busy, kNearEnough * body)) {
      return {kLimitNames[kBlockStartLimit],
              text("Its ", grid_.blocks.count(),
                   " blocks are so short that the card cannot start them fast enough. Use larger "
                   "blocks, or give each thread several elements."),
              kBlockStartLimit};
    }
    // Atomics on one address are no faster with more blocks.
    if (2 * sample_.blocks <= card_.multiprocessors && busiest != kAtomicLimit)
      return causes_.too_few_threads(body > 2 * busy ? unsigned{kLatencyLimit} : busiest);
    return 2 * busy > body || busy > timing_.limits[kLatencyLimit]
               ? causes_.busy_with(busiest, body)
               : causes_.waiting();
  }

  // Leaves out the launch, and all waiting, since a full card hides most of it.
  Verdict verdict_at_scale() const {
    Diagnosis full = *this;
    const double idle = std::max(1.0, card_.multiprocessors / sample_.blocks);
    for (unsigned unit = 0; unit < kToL2Unit; ++unit) full.timing_.limits[unit] /= idle;
    full.timing_.limits[kToL2Unit] = total_of(work_, kToL2Unit) * sample_.scale /
                                     card_.multiprocessors / speeds::kL2PacketsACycle;
    full.timing_.limits[kFromL2Unit] /= idle;
    // Code that has not been optimized has several times the instructions that it will have.
    if (!grid_.program->is_optimized()) {
      for (const unsigned unit : {kIssueUnit, kIntegerUnit, kFp32Unit})
        full.timing_.limits[unit] /= 4;
    }
    const unsigned busiest = full.busiest_limit();
    const double busy = full.timing_.limits[busiest];
    return timing_.needed_dram > kNearEnough * busy ? at_memory_speed()
                                                    : causes_.busy_with(busiest, busy);
  }

  std::vector<Estimate::Line> lines(unsigned limit) const {
    std::map<std::pair<std::string, int>, double> by_line;
    for (SiteId site = 1; site < work_.sites.size(); ++site) {
      const double part = part_of(work_.sites[site], limit);
      if (part <= 0) continue;
      const Place place = place_of(grid_.program->origin_of(site));
      if (place.line != 0) by_line[{place.file, place.line}] += part;
    }
    std::vector<Estimate::Line> result;
    result.reserve(by_line.size());
    const double total = total_of(work_, limit);
    for (const auto& [place, part] : by_line)
      result.push_back({place.first, place.second, part / total});
    std::stable_sort(result.begin(), result.end(),
                     [](const auto& a, const auto& b) { return a.share > b.share; });
    return result;
  }

 private:
  unsigned busiest_limit() const {
    const auto first = timing_.limits.begin();
    return static_cast<unsigned>(std::max_element(first, first + kBlockStartLimit) - first);
  }

  const LaunchSample& sample_;
  const Work& work_;
  const Grid& grid_;
  const Card& card_;
  const Causes causes_;
  Timing timing_;
};

void sort_limits(Estimate& estimate) {
  std::stable_sort(estimate.limits.begin(), estimate.limits.end(),
                   [](const auto& a, const auto& b) { return a.value > b.value; });
}

}  // namespace

Estimate estimate_of(const LaunchSample& sample, const Grid& grid, const Card& card) {
  const Diagnosis diagnosis(sample, grid, card);
  Estimate estimate;
  estimate.microseconds = diagnosis.timing().total / card.megahertz;
  for (unsigned limit = 0; limit < kLimits; ++limit) {
    const double cycles = diagnosis.timing().limits[limit];
    if (cycles > 0) estimate.limits.push_back({kLimitNames[limit], cycles / card.megahertz});
  }
  sort_limits(estimate);

  const Verdict verdict = diagnosis.verdict();
  estimate.bottleneck = verdict.bottleneck;
  estimate.advice = verdict.advice;
  estimate.has_nothing_to_gain = verdict.has_nothing_to_gain;
  estimate.lines = diagnosis.lines(verdict.blamed);

  const Verdict at_scale = diagnosis.verdict_at_scale();
  estimate.at_scale = {at_scale.bottleneck, at_scale.advice, {}, is_waste(at_scale.bottleneck)};
  const std::vector<Estimate::Line> lines = diagnosis.lines(at_scale.blamed);
  if (!at_scale.has_nothing_to_gain && !lines.empty()) estimate.at_scale.line = lines.front();

  add_counts(estimate, sample, card);
  estimate.is_from_optimized_code = grid.program->is_optimized();
  return estimate;
}

void charge_for_straggler(Estimate& estimate, const LaunchSample& alone, const Grid& grid,
                          const Card& card, double times_the_mean) {
  const Diagnosis diagnosis(alone, grid, card);
  const double microseconds = diagnosis.timing().total / card.megahertz;
  const double body = microseconds - speeds::kLaunchMicroseconds;
  if (body < speeds::kLaunchMicroseconds || body < kNearEnough * estimate.microseconds) return;
  estimate.microseconds = std::max(estimate.microseconds, microseconds);
  estimate.bottleneck = "uneven work";
  estimate.advice = text("One block runs ", static_cast<std::uint64_t>(times_the_mean),
                         " times as many instructions as the average, and the card waits for it. "
                         "Let a whole warp or several blocks share the largest items.");
  estimate.has_nothing_to_gain = false;
  estimate.limits.insert(estimate.limits.begin(), {"longest block", body});
  sort_limits(estimate);
  estimate.lines = diagnosis.lines(kLatencyLimit);
}

}  // namespace emulator
