#include "workbook/report.h"

#include <cstdio>

namespace workbook {

std::string unit_name(Unit unit) {
  if (unit == Unit::bytes) return "GB/s";
  return unit == Unit::flops ? "TFLOP/s" : "billion interactions/s";
}

Report::Report(const std::string& chapter, const Options& options, const std::string& device,
               double startup_milliseconds)
    : chapter_(chapter),
      options_(options),
      device_(device),
      startup_milliseconds_(startup_milliseconds) {}

void Report::check(const std::string& what, const Verdict& verdict) {
  if (verdict.passed()) return;
  std::printf("WRONG: %s: %s\n", what.c_str(), verdict.problem.c_str());
  failed_ = true;
}

void Report::add_figure(const std::string& name, double value) {
  figures_.emplace_back(name, value);
}

void Report::add_section(const Section& section) {
  for (const Row& row : section.rows) check(row.kernel, row.verdict);
  sections_.push_back(section);
}

bool Report::passed() const { return !failed_ && findings().empty(); }

}  // namespace workbook
