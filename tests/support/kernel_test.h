// What the tests of kernels share.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <ostream>
#include <string>
#include <vector>

#include "support/guarded_buffer.h"
#include "workbook/backend.h"
#include "workbook/compare.h"
#include "workbook/ladder.h"
#include "workbook/random.h"

namespace workbook {

// Skips the test, with the reason, where there is no GPU or emulator to run kernels on.
class KernelTest : public testing::Test {
 protected:
  void SetUp() override;

  Random random{20261};
};

// Runs once for each rung of a ladder, and skips the rungs that cannot run here.
template <typename Function>
class RungTest : public KernelTest, public testing::WithParamInterface<Rung<Function>> {
 protected:
  void SetUp() override {
    KernelTest::SetUp();
    if (!IsSkipped()) skip_if(rung().skip_reason());
  }

  const Rung<Function>& rung() const { return this->GetParam(); }

 private:
  static void skip_if(const std::string& reason) {
    if (!reason.empty()) GTEST_SKIP() << reason;
  }
};

template <typename Function>
void PrintTo(const Rung<Function>& rung, std::ostream* out) {  // NOLINT: GoogleTest's name
  *out << rung.name;
}

// A rung's name with only the characters that a test's name may have.
std::string test_name(const RungInfo& rung);

// The sizes at which kernels go wrong: 0, 1, around a warp, around one and two tiles, and a prime.
std::vector<std::size_t> awkward_sizes(std::size_t tile);

// For EXPECT_TRUE(passes(compare(...))), which then prints what is wrong.
testing::AssertionResult passes(const Verdict& verdict);

}  // namespace workbook

// Runs the TEST_P tests of `Suite`, a RungTest, on each rung of `ladder`.
#define TEST_EACH_RUNG(Suite, ladder)                          \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(ladder), \
                           [](const auto& rung) { return workbook::test_name(rung.param); })

// Skips the test if `reason` is not empty: SKIP_IF(workbook::why_no_counts()).
#define SKIP_IF(reason) \
  if (const std::string why = (reason); !why.empty()) GTEST_SKIP() << why
