#include "workbook/progress.h"

#include <cstdio>

#include "platform/platform.h"
#include "workbook/text.h"

namespace workbook {

Progress::Progress(const std::string& label) : label_(label) { show(label + " ..."); }

Progress::~Progress() { show(""); }

void Progress::update(std::size_t done, std::size_t total) {
  if (since_shown_.milliseconds() < 200) return;
  show(label_ + ": " + with_commas(done) + " of " + with_commas(total));
}

void Progress::show(const std::string& line) {
  since_shown_ = CpuTimer();
  if (!platform::standard_error_is_terminal()) return;
  std::fflush(stdout);
  // Spaces wipe the old line on every terminal; escape codes do not work on all of Windows'.
  std::fprintf(stderr, "\r%*s\r%s", static_cast<int>(shown_width_), "", line.c_str());
  shown_width_ = line.size();
}

}  // namespace workbook
