#include "support/kernel_test.h"

#include <algorithm>
#include <cctype>

#include "workbook/device.h"

namespace workbook {

void KernelTest::SetUp() { SKIP_IF(why_no_gpu()); }

std::string test_name(const RungInfo& rung) {
  std::string name = rung.name;
  std::replace_if(
      name.begin(), name.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; },
      '_');
  return name;
}

std::vector<std::size_t> awkward_sizes(std::size_t tile) {
  std::vector<std::size_t> sizes{0, 1, 31, 32, 33, 97, tile - 1, tile, tile + 1, 2 * tile + 3};
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

testing::AssertionResult passes(const Verdict& verdict) {
  if (verdict.passed()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << verdict.problem;
}

}  // namespace workbook
