#include "runtime/host_checks.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "platform/singleton.h"
#include "platform/text.h"
#include "runtime/api.h"
#include "runtime/lifetime.h"
#include "runtime/stream_order.h"

namespace emulator {
namespace {

struct Download {
  Span destination;
  std::string source;
  Origin allocation, copy;
};

struct Host {
  std::vector<Download> downloads;
  std::set<Address> reported;  // regions that the host has been told off for touching
};

thread_local bool is_checking = false;

void check_for_poison(Span span) {
  if (span.bytes > sizeof(double) || !holds_poison(span.begin)) return;
  const RuntimeLock lock;
  auto& downloads = the<Host>().downloads;
  const auto download = std::find_if(
      downloads.begin(), downloads.end(),
      [&](const Download& candidate) { return candidate.destination.contains(span.begin); });
  if (download == downloads.end()) return;
  Draft draft{
      "uninitialized-global", "the host reads a result that nothing has written", current_origin(),
      "No thread stored this element. Check that the grid is rounded up to cover all the "
      "data, that the launch succeeded, and that this is the buffer that the kernel fills."};
  draft.details.push_back(text("at byte ", span.begin - download->destination.begin,
                               " of a copy from ", download->source));
  draft.notes = {{"copied here", download->copy}, {"allocated here", download->allocation}};
  downloads.erase(download);
  if (findings().empty()) report(draft);  // else it is only what the earlier one left
}

[[noreturn]] void end_with_stray_access(const Region* region, Span span, const char* verb) {
  Draft draft{"device-pointer-on-host", text("the host ", verb, " through a device pointer"),
              current_origin(),
              "Memory from cudaMalloc is on the GPU. The host reaches it only through cudaMemcpy."};
  if (region != nullptr && region->is_host_visible()) {
    draft.kind = region->is_freed ? "use-after-free" : "global-out-of-bounds";
    draft.headline = region->is_freed
                         ? text("the host ", verb, " ", describe(*region), " that has been freed")
                         : text("the host ", verb, " ", describe_overflow(*region, span));
    draft.advice = region->is_freed
                       ? "Free memory after the host's last use of it, too."
                       : "Check the index, and that the allocation's size is in bytes.";
  }
  if (region != nullptr) add_history(draft, *region);
  end_with_finding(draft);
}

void check_region(Span span, HostUse use, bool is_volatile) {
  const RuntimeLock lock;
  constexpr const char* kVerbs[] = {"reads", "writes", "touches"};
  const char* verb = kVerbs[static_cast<int>(use)];
  Region* region = region_containing(span.begin);
  if (region == nullptr || region->is_freed ||
      (region->is_allocated && !region->span().contains(span.begin + span.bytes - 1))) {
    if (arena.contains(span.begin)) end_with_stray_access(region_near(span.begin), span, verb);
    return;
  }
  if (region->is_host_visible()) {
    if (has_queued_work() && current_job() == nullptr)
      (is_volatile ? note_host_flag : note_host_touch)(*region, span, use == HostUse::kWrites);
    return;
  }

  if (the<Host>().reported.insert(region->begin).second) {
    Draft draft{
        "device-pointer-on-host", text("the host ", verb, " ", describe(*region)), current_origin(),
        region->space == Space::kStandIn
            ? "The host has only a stand-in for this variable. Use cudaMemcpyToSymbol and "
              "cudaMemcpyFromSymbol."
            : "Memory from cudaMalloc is on the GPU, and a real program crashes here. Work on a "
              "host array and move it with cudaMemcpy, or use cudaMallocManaged."};
    add_history(draft, *region);
    report(draft);
  }
  // The program goes on, to show its other mistakes but not the consequences of this one.
  make_accessible(*region);
  mark_written(*region, region->span());
}

}  // namespace

void check_host_access(Span span, HostUse use, bool is_volatile) {
  if (span.bytes == 0 || std::exchange(is_checking, true)) return;
  if (arena.contains(span.begin) || host_variables.contains(span.begin))
    check_region(span, use, is_volatile);
  if (use == HostUse::kReads && poisoned_host_memory.contains(span.begin)) check_for_poison(span);
  is_checking = false;
}

void watch_for_poison(Span destination, const Region& source, const Origin& copy) {
  constexpr std::size_t kMostDownloads = 16;
  auto& downloads = the<Host>().downloads;
  if (downloads.size() == kMostDownloads) downloads.pop_back();
  downloads.insert(downloads.begin(), {destination, describe(source), source.created, copy});
  poisoned_host_memory = poisoned_host_memory.joined(destination);
}

void end_with_bad_free(Address address) {
  const RuntimeLock lock;
  const Region* region = region_near(address);
  Draft draft{
      "invalid-free",
      text("free or delete is given ", region != nullptr ? describe(*region) : "a device pointer"),
      current_origin(),
      "What CUDA allocates goes back through cudaFree, or cudaFreeHost if it is pinned."};
  if (region != nullptr) add_history(draft, *region);
  end_with_finding(draft);
}

void warn_about_leaks() {
  std::map<std::vector<Address>, std::vector<const Region*>> by_origin;
  for (const Region* region : live_regions()) {
    if (region->is_allocated && !region->belongs_to_graph)
      by_origin[region->created.calls].push_back(region);
  }
  std::vector<Address> calls;
  for (const auto& [origin, regions] : by_origin)
    calls.insert(calls.end(), origin.begin(), origin.end());
  prepare_places(calls);
  for (const auto& [origin, regions] : by_origin) {
    const std::string others =
        regions.size() > 1 ? text(", nor are ", regions.size() - 1, " more from this line") : "";
    warn({"leak", text(describe(*regions.front()), " is never freed", others), {origin}, ""});
  }
}

}  // namespace emulator
