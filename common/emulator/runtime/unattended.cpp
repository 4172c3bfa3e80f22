#include "runtime/unattended.h"

#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include "platform/singleton.h"
#include "runtime/api.h"

namespace emulator {
namespace {

// The wait is long, so that a result that is read too early is still stale. But a program that
// needed help the last time will need it again.
constexpr std::chrono::milliseconds kLongPatience{1000}, kShortPatience{5};

struct Watch {
  Progress point;
  bool has_thread = false;
  std::chrono::milliseconds patience = kLongPatience;
};

void keep_watch() {
  Watch& watch = the<Watch>();
  for (std::uint64_t serial = 0;; std::this_thread::sleep_for(watch.patience)) {
    const RuntimeLock lock;
    if (is_reached(watch.point)) {
      watch.patience = kLongPatience;
    } else if (std::exchange(serial, next_serial()) == next_serial()) {
      synchronize(watch.point);
      watch.patience = kShortPatience;
    }
    watch.has_thread = !is_reached(watch.point);
    if (!watch.has_thread) return;
  }
}

}  // namespace

void run_if_left_unattended() {
  Watch& watch = the<Watch>();
  for (const Stream& stream : all_streams()) watch.point.merge(stream.end);
  if (std::exchange(watch.has_thread, true)) return;
  try {
    std::thread(keep_watch).detach();
  } catch (const std::system_error&) {  // a limit on threads: the host must wait by itself
    watch.has_thread = false;
  }
}

}  // namespace emulator
