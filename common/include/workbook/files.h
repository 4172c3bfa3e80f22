/// @file
/// Files that a chapter writes. Paths are UTF-8.
#pragma once

#include <string>

namespace workbook {

/// Call it before the work whose result goes to `path`. Throws UsageError if the file cannot be
/// written, or if it exists and does not end in `extension`: a slip such as `--json kernel.cu`
/// must not cost anybody their work.
void require_writable(const std::string& path, const std::string& extension);

/// Writes `contents` to `path`, or throws UsageError.
void write_file(const std::string& path, const std::string& contents);

}  // namespace workbook
