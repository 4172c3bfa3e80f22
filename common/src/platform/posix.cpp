#include <unistd.h>

#include "platform.h"

namespace workbook::platform {

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

double physical_memory_bytes() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace workbook::platform
