#include <io.h>
#include <windows.h>

#include <cstdio>

#include "platform.h"

namespace workbook::platform {

bool standard_error_is_terminal() { return _isatty(_fileno(stderr)) != 0; }

double physical_memory_bytes() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof(status);
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
}

}  // namespace workbook::platform
