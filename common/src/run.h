// A chapter's run, from starting the device to the last line and the exit status.
#pragma once

#include <functional>
#include <string>

#include "workbook/report.h"

namespace workbook {

using Experiment = std::function<void(const Options&, Report&)>;

// Returns 0 if every check passed, else 1.
int run_experiment(const std::string& chapter, const Options& options, bool needs_gpu,
                   const Experiment& experiment);

// Returns what `body` does, or turns its exception into a message and an exit status.
int exit_status_of(const std::string& chapter, const std::function<int()>& body);

}  // namespace workbook
