#include "run.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <exception>
#include <new>

#include "workbook/device.h"
#include "workbook/errors.h"
#include "workbook/files.h"

namespace workbook {
namespace {

void require_possible(const Options& options) {
  if (options.estimate && !on_emulator()) {
    throw UsageError("--estimate needs the emulator back end. On a GPU, --bench measures.");
  }
  if (options.whole && !options.estimate) throw UsageError("--whole goes with --estimate");
  if (options.bench && on_emulator() && !options.estimate) {
    throw NoGpuError(
        "--bench measures speed, which needs a GPU and the cuda back end. "
        "On the emulator, --estimate estimates it.");
  }
  if (!options.picture.empty()) {
    if (!why_no_counts().empty()) throw UsageError("--picture: " + why_no_counts());
    if (options.kernel.empty())
      throw UsageError("--picture needs --kernel; --list shows the names");
    require_writable(options.picture, ".svg");
  }
  if (!options.json.empty()) require_writable(options.json, ".json");
}

int stop(const std::string& chapter, const char* message, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s: %s\n", chapter.c_str(), message);
  std::puts("Result = FAIL");
  return status;
}

}  // namespace

int run_experiment(const std::string& chapter, const Options& options, bool needs_gpu,
                   const Experiment& experiment) {
  require_possible(options);
  if (options.estimate) start_estimating(options.whole);
  const CpuTimer startup;
  if (needs_gpu) select_device(options.device);
  const double startup_milliseconds = startup.milliseconds();

  const std::string device = needs_gpu ? device_name() : "the CPU";
  std::printf("%s on %s\n", chapter.c_str(), device.c_str());
  if (needs_gpu && on_emulator() && !why_no_access_checks().empty()) {
    std::printf("%s\n", why_no_access_checks().c_str());
  }
  std::puts("");

  Report report(chapter, options, device, startup_milliseconds);
  experiment(options, report);
  if (!options.json.empty()) write_file(options.json, report.json());
  if (report.passed() && left_out_a_launch()) {
    std::puts("A kernel whose work depends on an earlier one's results needs --whole.");
    std::puts("Result = ESTIMATED (large launches were only sampled, so results went unchecked)");
    return 0;
  }
  std::puts(report.passed() ? "Result = PASS" : "Result = FAIL");
  return report.passed() ? 0 : 1;
}

int exit_status_of(const std::string& chapter, const std::function<int()>& body) {
  try {
    const int status = body();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw UsageError(std::string("cannot write the output: ") + std::strerror(errno));
    }
    return status;
  } catch (const UsageError& error) {
    return stop(chapter, error.what(), 2);
  } catch (const NoGpuError& error) {
    return stop(chapter, error.what(), 3);
  } catch (const std::bad_alloc&) {
    return stop(chapter, "this computer ran out of memory; try a smaller --size", 2);
  } catch (const std::exception& error) {
    return stop(chapter, error.what(), 1);
  }
}

}  // namespace workbook
