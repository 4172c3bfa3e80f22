#include "costs.h"

#include "workbook/text.h"

namespace matrix_add {

using workbook::three_digits;
using workbook::with_commas;
using Lines = std::vector<std::vector<std::string>>;

static std::string text(dim3 size) {
  return std::to_string(size.x) + " x " + std::to_string(size.y);
}

std::string launches_text(const std::vector<Costs>& jobs, Shape shape) {
  Lines lines{{"kernel", "block", "grid", "threads", "operations\nper thread"}};
  for (const Costs& job : jobs) {
    const auto [grid, block] = job.geometry;
    const std::size_t threads = std::size_t{grid.x} * grid.y * block.x * block.y;
    const double each = static_cast<double>(shape.elements()) / static_cast<double>(threads);
    lines.push_back(
        {job.kernel, text(block), text(grid), with_commas(threads), workbook::fixed(each, 2)});
  }
  return "Launches for " + with_commas(shape.elements()) + " additions\n" +
         workbook::table_text(lines);
}

std::string copies_text(const std::vector<Costs>& jobs) {
  Lines lines{{"kernel", "allocations", "copies to\ndevice", "bytes to\ndevice", "copies to\nhost",
               "bytes to\nhost"}};
  for (const Costs& job : jobs) {
    const Bill& bill = job.bill;
    lines.push_back({job.kernel, with_commas(bill.allocations), with_commas(bill.uploads.calls),
                     with_commas(bill.uploads.bytes), with_commas(bill.downloads.calls),
                     with_commas(bill.downloads.bytes)});
  }
  return "Allocations and copies\n" + workbook::table_text(lines);
}

std::string times_text(const std::vector<Costs>& jobs, double startup, double cpu) {
  Lines lines{{"", "start-up", "allocation", "upload", "kernel", "download", "total"}};
  lines.push_back({"CPU loop", "-", "-", "-", three_digits(cpu), "-", three_digits(cpu)});
  for (const Costs& job : jobs) {
    const double total = startup + job.allocation + job.upload + job.launch + job.download;
    lines.push_back({job.kernel, three_digits(startup), three_digits(job.allocation),
                     three_digits(job.upload), three_digits(job.launch), three_digits(job.download),
                     three_digits(total)});
  }
  return "The whole job in ms: one cold run by the host's clock\n" + workbook::table_text(lines) +
         "A program pays for start-up once. A kernel's first launch also loads its code.\n";
}

}  // namespace matrix_add
