// Runs one exercise's check against the answer that it was linked with.
//
//   PROGRAM [--seed N] [--verdict FILE]
//
// The answer runs in this process, so it can print anything and exit with any status. Whoever
// wants the verdict therefore names a file, and only the end of main() writes a pass there:
//
//   passed | failed | skipped | incomplete | unfinished
//   the reason for a failure, in one word
//   full | partial: whether races, bounds and counts could be checked
//   the message, in any number of lines
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <optional>
#include <string>

#include "exercise.h"
#include "observer.h"
#include "verdict.h"
#include "workbook/device.h"

namespace exercise {
namespace {

// Thrown to end the check. It is no std::exception, so nothing else catches it by accident.
struct Verdict {
  std::string status;
  std::string reason;
  std::string message;
};

struct Progress {
  std::uint64_t seed = 1;
  const char* verdict_file = nullptr;
  std::string current_case;
  std::optional<Verdict> kept_failure;
  Rank kept_rank = Rank::too_costly;
  std::string unjudged;
};

Progress& progress() {
  static Progress state;
  return state;
}

std::string format_text(const char* format, std::va_list arguments) {
  char buffer[1024];
  std::vsnprintf(buffer, sizeof buffer, format, arguments);
  return buffer;
}

Verdict failure(const std::string& reason, std::string message) {
  if (!message.empty() && message.back() != '\n') message += '\n';
  return {"failed", reason, message + progress().current_case};
}

void record(const Verdict& verdict) {
  if (progress().verdict_file == nullptr) return;
  std::FILE* file = std::fopen(progress().verdict_file, "wb");
  if (file == nullptr) return;  // No file reads as a failure.
  const emulator::Abilities can = observer::abilities();
  std::fprintf(file, "%s\n%s\n%s\n%s", verdict.status.c_str(), verdict.reason.c_str(),
               can.checks_accesses && can.counts ? "full" : "partial", verdict.message.c_str());
  std::fclose(file);
}

Verdict judge() {
  try {
    const std::string no_device = workbook::why_no_gpu();
    if (!no_device.empty()) skip(no_device);
    check();
  } catch (const Verdict& verdict) {
    return verdict;
  } catch (const std::bad_alloc&) {
    return failure("out-of-memory", "It asked for more host memory than it may have.");
  } catch (const std::exception& error) {
    return failure("exception", error.what());
  }
  if (const std::optional<Verdict>& kept = progress().kept_failure) return *kept;
  if (!progress().unjudged.empty()) {
    return {"incomplete", "", "The results are right, but that is not all: " + progress().unjudged};
  }
  const emulator::Abilities can = observer::abilities();
  return {"passed", "", can.checks_accesses ? "" : "The results are right. " + can.why_not};
}

bool read_options(int count, char** words) {
  if (count % 2 == 0) return false;
  for (int i = 1; i < count; i += 2) {
    const std::string option = words[i];
    if (option == "--verdict") {
      progress().verdict_file = words[i + 1];
    } else if (option == "--seed") {
      char* end = nullptr;
      progress().seed = std::strtoull(words[i + 1], &end, 10);
      if (end == words[i + 1] || *end != '\0') return false;
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace

std::uint64_t seed() { return progress().seed; }

std::string text(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  std::string result = format_text(format, arguments);
  va_end(arguments);
  return result;
}

void describe(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  progress().current_case = "Case: " + format_text(format, arguments);
  va_end(arguments);
  // If the answer now crashes or never ends, this says on which case.
  record({"unfinished", "", progress().current_case});
}

void fail(const std::string& reason, const std::string& message) { throw failure(reason, message); }

void skip(const std::string& why) { throw Verdict{"skipped", "", why}; }

void fail_if_results_are_right(Rank rank, const std::string& message) {
  if (progress().kept_failure && progress().kept_rank >= rank) return;
  progress().kept_failure =
      failure(rank == Rank::too_costly ? "too-costly" : "host-computation", message);
  progress().kept_rank = rank;
}

void cannot_judge(const std::string& why) { progress().unjudged = why; }

}  // namespace exercise

int main(int count, char** words) {
  if (!exercise::read_options(count, words)) {
    std::fprintf(stderr, "Usage: %s [--seed N] [--verdict FILE]\n", words[0]);
    return 2;
  }
  // What the answer prints while it is being debugged should survive a crash.
  std::setvbuf(stdout, nullptr, _IONBF, 0);

  exercise::record({"unfinished", "", ""});
  const exercise::Verdict verdict = exercise::judge();
  exercise::record(verdict);
  if (exercise::progress().verdict_file == nullptr) {
    std::printf("%s\nVerdict: %s\n", verdict.message.c_str(), verdict.status.c_str());
  }
  return verdict.status == "failed" ? 1 : 0;
}
