// What standard C++ cannot ask of the operating system.
#pragma once

namespace workbook::platform {

bool standard_error_is_terminal();

double physical_memory_bytes();

}  // namespace workbook::platform
