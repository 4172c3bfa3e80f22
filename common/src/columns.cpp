#include "columns.h"

#include <algorithm>

#include "workbook/text.h"

namespace workbook {
namespace {

Traffic shared_traffic(const Counts& counts) {
  return {counts.shared_loads.requests + counts.shared_stores.requests,
          counts.shared_loads.cost + counts.shared_stores.cost};
}

std::string per_request(const Traffic& traffic) {
  return traffic.requests == 0 ? "-" : fixed(traffic.per_request(), 1);
}

}  // namespace

std::vector<Table::Column> speed_columns(const Section& section) {
  std::vector<Table::Column> columns;
  const auto timed = [](const Row& row) { return row.timing.has_value(); };
  if (std::none_of(section.rows.begin(), section.rows.end(), timed)) return columns;

  const auto add = [&](const std::string& heading, auto cell) {
    columns.push_back({heading, [cell](const Row& row) -> std::string {
                         return row.timing ? cell(*row.timing, row.rate) : "-";
                       }});
  };
  add("ms", [](const Timing& timing, double) { return three_digits(timing.median); });
  add("spread", [](const Timing& timing, double) { return fixed(100 * timing.spread, 1) + "%"; });
  add(unit_name(section.workload.unit),
      [](const Timing&, double rate) { return three_digits(rate); });
  if (section.yardstick) {
    const double yardstick_rate = section.yardstick->rate;
    add("vs " + section.yardstick->kernel,
        [=](const Timing&, double rate) { return fixed(rate / yardstick_rate, 2); });
  }
  return columns;
}

std::vector<Table::Column> count_columns(const Section& section) {
  std::vector<Table::Column> columns;
  const auto any_row = [&](auto test) {
    return std::any_of(section.rows.begin(), section.rows.end(),
                       [&](const Row& row) { return row.counts && test(*row.counts); });
  };
  const auto add = [&](const std::string& heading, std::string (*cell)(const Counts&)) {
    columns.push_back(
        {heading, [cell](const Row& row) { return row.counts ? cell(*row.counts) : "-"; }});
  };
  if (!any_row([](const Counts& counts) { return counts.requests > 0; })) return columns;

  add("global\nloads",
      [](const Counts& counts) { return with_commas(counts.global_loads.requests); });
  add("sectors\neach", [](const Counts& counts) { return per_request(counts.global_loads); });
  add("global\nstores",
      [](const Counts& counts) { return with_commas(counts.global_stores.requests); });
  add("sectors\neach", [](const Counts& counts) { return per_request(counts.global_stores); });
  if (any_row([](const Counts& counts) { return shared_traffic(counts).requests > 0; })) {
    add("shared\nrequests",
        [](const Counts& counts) { return with_commas(shared_traffic(counts).requests); });
    add("wavefronts\neach",
        [](const Counts& counts) { return per_request(shared_traffic(counts)); });
  }
  if (any_row([](const Counts& counts) { return counts.global_atomics > 0; })) {
    add("global\natomics", [](const Counts& counts) { return with_commas(counts.global_atomics); });
  }
  if (any_row([](const Counts& counts) { return counts.barriers > 0; })) {
    add("barriers", [](const Counts& counts) { return with_commas(counts.barriers); });
  }
  add("active\nlanes",
      [](const Counts& counts) { return fixed(counts.active_lanes_per_request, 1); });
  return columns;
}

// At full size the time is all that --bench would measure. At a small one, where launching takes
// the longest, it is that of the kernels alone.
std::vector<Table::Column> estimate_columns(const Section& section, bool is_full_size) {
  const auto time_of = [=](const Row& row) {
    if (!row.counts) return 0.0;
    return is_full_size ? row.counts->estimated_elapsed_microseconds / 1000
                        : row.counts->estimated_microseconds;
  };
  const auto has_one = [=](const Row& row) { return time_of(row) > 0; };
  if (std::none_of(section.rows.begin(), section.rows.end(), has_one)) return {};
  std::vector<Table::Column> columns{
      {is_full_size ? "estimated\nms" : "estimated\nkernel us",
       [=](const Row& row) { return has_one(row) ? three_digits(time_of(row)) : "-"; }}};
  if (is_full_size) {
    columns.push_back({"bottleneck", [=](const Row& row) {
                         return has_one(row) ? row.counts->bottleneck : "-";
                       }});
  }
  return columns;
}

}  // namespace workbook
