// The JSON form of a report; docs/commands.md describes it.
#include <nlohmann/json.hpp>

#include "workbook/report.h"

namespace workbook {
namespace {

using Json = nlohmann::ordered_json;

void add_counts(Json& json, const Counts& counts) {
  json["global_load_requests"] = counts.global_loads.requests;
  json["global_load_sectors"] = counts.global_loads.cost;
  json["global_store_requests"] = counts.global_stores.requests;
  json["global_store_sectors"] = counts.global_stores.cost;
  json["shared_load_requests"] = counts.shared_loads.requests;
  json["shared_load_wavefronts"] = counts.shared_loads.cost;
  json["shared_store_requests"] = counts.shared_stores.requests;
  json["shared_store_wavefronts"] = counts.shared_stores.cost;
  json["global_atomics"] = counts.global_atomics;
  json["active_lanes_per_request"] = counts.active_lanes_per_request;
  json["barriers"] = counts.barriers;
  if (counts.estimated_elapsed_microseconds == 0) return;
  json["estimated_elapsed_microseconds"] = counts.estimated_elapsed_microseconds;
  json["estimated_microseconds"] = counts.estimated_microseconds;
  json["bottleneck"] = counts.bottleneck;
}

void add_speed(Json& json, const Section& section, const Row& row, const Timing& timing) {
  json["rate"] = row.rate;
  json["unit"] = unit_name(section.workload.unit);
  json["yardstick"] = section.yardstick ? Json(section.yardstick->kernel) : Json();
  json["yardstick_rate"] = section.yardstick ? Json(section.yardstick->rate) : Json();
  json["milliseconds"] = timing.median;
  json["spread"] = timing.spread;
  json["runs"] = timing.runs;
  if (section.workload.flops_per_byte > 0) json["flops_per_byte"] = section.workload.flops_per_byte;
}

Json row_json(const std::string& chapter, const Section& section, const Row& row) {
  Json json;
  json["chapter"] = chapter;
  json["table"] = section.workload.title;
  json["job"] = job_name(section.workload);
  json["kernel"] = row.kernel;
  json["size"] = section.workload.size;
  json["precision"] = section.workload.precision;
  if (!row.skipped.empty()) json["reason"] = row.skipped;
  if (!row.verdict.passed()) json["reason"] = row.verdict.problem;
  if (row.timing) add_speed(json, section, row, *row.timing);
  if (row.counts) add_counts(json, *row.counts);
  return json;
}

// "rows" holds our own kernels that ran and were right, so that no reader takes a library's rate
// or a wrong kernel's for one of theirs.
const char* list_of(const Row& row) {
  if (!row.skipped.empty()) return "skipped";
  if (!row.verdict.passed()) return "failed";
  if (row.was_only_sampled) return "sampled";
  return row.is_library ? "yardsticks" : "rows";
}

}  // namespace

std::string Report::json() const {
  Json json;
  json["format"] = 1;
  json["chapter"] = chapter_;
  json["device"] = device_;
  json["backend"] = on_emulator() ? "emulator" : "cuda";
  json["toolkit"] = CUDART_VERSION;
  json["result"] = !passed() ? "FAIL" : left_out_a_launch() ? "ESTIMATED" : "PASS";
  for (const char* list : {"rows", "yardsticks", "skipped", "failed", "sampled"})
    json[list] = Json::array();
  for (const Section& section : sections_) {
    for (const Row& row : section.rows) {
      json[list_of(row)].push_back(row_json(chapter_, section, row));
    }
  }
  json["figures"] = Json::object();
  for (const auto& [name, value] : figures_) json["figures"][name] = value;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace workbook
