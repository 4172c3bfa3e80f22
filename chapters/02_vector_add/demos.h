// The parts of the chapter that print an explanation. Each also checks what it shows.
#pragma once

#include <cuda_runtime.h>

#include <string>

#include "workbook/compare.h"

namespace vector_add {

// Runs sign_elements, and draws in `map` which thread took which element.
workbook::Verdict map_threads(dim3 size, dim3 block, std::string& map);

// Four deliberate mistakes. Each passes if CUDA answers as the explanation says.
workbook::Verdict show_failed_allocation();
workbook::Verdict show_bad_launch();
workbook::Verdict show_wrong_copy_direction();
workbook::Verdict show_sticky_fault();  // the process cannot use the device afterwards

}  // namespace vector_add
