#include "cases/cases.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "emulator/inspect.h"

namespace cases {
namespace {

void run_correct(const Case& entry) {
  emulator::begin_expecting_findings();
  entry.run();
  for (const emulator::Finding& finding : emulator::end_expecting_findings()) {
    ADD_FAILURE() << "false alarm: " << finding.message;
  }
}

// A message's second line is the source line. Its mark may go on ", saying WORDS" to name the
// advice or a note.
void run_mistake(const Case& entry) {
  emulator::set_step_limit(5000000);
  emulator::begin_expecting_findings();
  entry.run();
  const auto findings = emulator::end_expecting_findings();
  ASSERT_FALSE(findings.empty()) << "no finding";
  const std::string& message = findings.front().message;
  EXPECT_EQ(findings.front().kind, entry.kind) << message;
  const std::size_t source_line = message.find('\n') + 1;
  EXPECT_LT(message.find("// <- here"), message.find('\n', source_line)) << message;
  const std::string saying = "// <- here, saying ";
  if (const std::size_t mark = message.find(saying); mark != std::string::npos) {
    const std::size_t words = mark + saying.size();
    const std::string advice = message.substr(words, message.find('\n', words) - words);
    EXPECT_NE(std::min(message.find("\n  " + advice), message.find(" note: " + advice)),
              std::string::npos)
        << message;
  }
  EXPECT_EQ(findings.size(), 1U) << "one mistake gave another finding: " << findings.back().message;
}

void run_fatal(const Case& entry) {
  EXPECT_EXIT((entry.run(), std::exit(0)), testing::ExitedWithCode(entry.status),
              std::string(entry.kind) + ".\\s*.*// <- here");
}

class CaseTest : public testing::Test {
 public:
  explicit CaseTest(const Case& entry) : entry_(entry) {}

  void TestBody() override {
    if (entry_.needs == kHooks && !emulator::abilities().checks_accesses) {
      GTEST_SKIP() << emulator::abilities().why_not;
    }
    if (entry_.kind == nullptr) {
      run_correct(entry_);
    } else if (entry_.ends_program) {
      run_fatal(entry_);
    } else {
      run_mistake(entry_);
    }
    cudaDeviceReset();
  }

 private:
  Case entry_;
};

}  // namespace

bool add(const Case& entry) {
  const char* suite = entry.kind == nullptr ? "Correct" : "Mistake";
  return testing::RegisterTest(suite, entry.name, nullptr, nullptr, __FILE__, __LINE__,
                               [entry]() -> testing::Test* { return new CaseTest(entry); }) !=
         nullptr;
}

void check(bool holds, const char* condition, const char* file, int line) {
  if (!holds) ADD_FAILURE_AT(file, line) << condition;
}

}  // namespace cases
