// The main function of every GoogleTest program here.
#include <gtest/gtest.h>

#include "workbook/backend.h"

namespace {

// A test whose numbers come out right still fails if the emulator found a mistake on the way.
class FailOnFindings : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& /*test*/) override {
    const std::vector<std::string> findings = workbook::findings();
    for (; seen_ < findings.size(); ++seen_) ADD_FAILURE() << findings[seen_];
  }

  std::size_t seen_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new FailOnFindings);
  return RUN_ALL_TESTS();
}
