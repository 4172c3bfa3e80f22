#include "workbook/files.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>

#include "workbook/errors.h"

namespace workbook {

void require_writable(const std::string& path, const std::string& extension) {
  const std::filesystem::path file = std::filesystem::u8path(path);
  std::error_code error;
  const bool existed = std::filesystem::exists(file, error);

  std::string ending = file.extension().u8string();
  std::transform(ending.begin(), ending.end(), ending.begin(),
                 [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  if (ending != extension && std::filesystem::is_regular_file(file, error) &&
      !std::filesystem::is_empty(file, error)) {
    throw UsageError(path + " exists and is not a " + extension +
                     " file, so it stays as it is; choose another name");
  }

  // Opening to append tests the permission and changes nothing.
  if (!std::ofstream(file, std::ios::app)) {
    throw UsageError("cannot write " + path +
                     ": it must name a file in a folder that exists and "
                     "may be written to");
  }
  if (!existed) std::filesystem::remove(file, error);
}

void write_file(const std::string& path, const std::string& contents) {
  // A file that exists is replaced only once its successor is whole, so a full disk loses nothing.
  std::error_code error;
  std::filesystem::path target = std::filesystem::u8path(path);
  const bool replaces = std::filesystem::is_regular_file(target, error);
  if (replaces) target = std::filesystem::canonical(target);
  std::filesystem::path written = target;
  if (replaces) written += ".workbook-part";

  std::ofstream file(written, std::ios::binary);
  file << contents;
  file.close();
  error.clear();
  if (file && replaces) std::filesystem::rename(written, target, error);
  if (file && !error) return;
  if (replaces) std::filesystem::remove(written, error);
  throw UsageError("cannot write " + path);
}

}  // namespace workbook
