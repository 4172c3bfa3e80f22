#include "runtime/stream_order.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "machine/gather.h"
#include "platform/singleton.h"
#include "platform/text.h"
#include "report/findings.h"
#include "runtime/streams.h"

namespace emulator {
namespace {

using Use = Footprint::Use;

// What the host did between two calls, or what one operation did.
struct Work {
  int stream;
  std::uint64_t serial;
  Footprint footprint;
  const Program* program = nullptr;  // of a launch, whose tags are sites
  std::vector<Origin> origins{};     // by tag, or else of the launch
  const char* doer = "a kernel";
  Footprint flags{};  // that the host set at the end of this, or that a kernel polled
  bool ends_with_flag = false;
  std::vector<std::pair<int, std::uint64_t>> released{};  // the stream and serial of its pollers

  Origin origin_of(std::uint32_t tag) const {
    return program != nullptr ? program->origin_of(tag) : origins[tag];
  }
};

// The host's last read, which may turn out to be the first guess of a compare-and-swap loop.
struct Guess {
  Work* work;
  const Region* region;
  Span span;
  std::uint32_t tag;
};

struct Order {
  std::optional<Guess> guess;
  std::deque<Work> recent;
  Span last_touch;
  bool last_touch_wrote = false;
  std::uint64_t repeated_touches = 0;
  Address last_flag = 0;
  std::uint64_t polls = 0;  // of that flag, in a row
};

void keep_last_read() {
  if (const std::optional<Guess> read = std::exchange(the<Order>().guess, {}))
    read->work->footprint.add(*read->region, read->span.begin - read->region->begin,
                              read->span.bytes, Use::kRead, read->tag);
}

bool comes_before_current(const Work& work) {
  const Job& current = *current_job();
  for (const auto& [stream, serial] : work.released) {
    if (current.after.includes(stream, serial)) return true;
  }
  return work.stream == kHost ? work.serial <= current.serial
                              : current.after.includes(work.stream, work.serial);
}

const char* verb(Use use) { return use == Use::kRead ? "reads" : "writes"; }

Draft describe_conflict(const Work& mine, const Work& other, const Footprint::Conflict& conflict) {
  const std::string who = text(mine.doer, " ", verb(conflict.my_use));
  Draft draft{"global-race",
              text(who, " memory that work in another stream uses, and nothing orders the two"),
              mine.origin_of(conflict.my_tag),
              "Streams run independently. Put both in one stream, or make the second wait with "
              "cudaEventRecord and cudaStreamWaitEvent."};
  const std::string party =
      other.program != nullptr ? "the kernel " + other.program->name() : other.doer;
  Note note{text(party, " ", verb(conflict.other_use), " it here"),
            other.origin_of(conflict.other_tag)};
  if (other.stream == kHost) {
    draft.kind = "missing-synchronization";
    draft.headline =
        text("the host ", verb(conflict.other_use), " memory that the device may still be using");
    note.text = who + " it here";
    std::swap(draft.origin, note.origin);
    draft.advice =
        "A launch or an asynchronous copy returns before it is done. Call cudaDeviceSynchronize or "
        "cudaStreamSynchronize before the host touches the memory.";
  }
  draft.details.push_back(text("at byte ", conflict.offset, " of ", describe(*conflict.region)));
  draft.notes.push_back(std::move(note));
  add_history(draft, *conflict.region);
  if (mine.program != nullptr) draft.notes.push_back({"launched here", mine.origins.front()});
  return draft;
}

void release_host_work_before_flags(const Work& launch) {
  std::deque<Work>& recent = the<Order>().recent;
  bool is_before_flag = false;
  for (auto work = recent.rbegin(); work != recent.rend(); ++work) {
    if (work->stream != kHost) continue;
    is_before_flag = is_before_flag || launch.flags.conflict_with(work->flags);
    if (is_before_flag) work->released.emplace_back(launch.stream, launch.serial);
  }
}

Work& current_host_work() {
  Order& order = the<Order>();
  if (order.recent.empty() || order.recent.back().stream != kHost ||
      order.recent.back().serial != next_serial()) {
    order.recent.push_back({kHost, next_serial(), {}});
    order.last_touch = {};
  }
  return order.recent.back();
}

void check_and_keep(Work work) {
  keep_last_read();
  for (const Work& other : the<Order>().recent) {
    if (comes_before_current(other)) continue;
    if (const auto conflict = work.footprint.conflict_with(other.footprint)) {
      publish(describe_conflict(work, other, *conflict));
      break;
    }
  }
  if (has_queued_work(work.stream)) the<Order>().recent.push_back(std::move(work));
}

}  // namespace

bool StreamOrderCheck::is_needed() {
  const std::deque<Work>& recent = the<Order>().recent;
  return has_queued_work(current_job()->stream) ||
         !std::all_of(recent.begin(), recent.end(), comes_before_current);
}

void StreamOrderCheck::on_access(const Access& access) {
  const Request& request = access.request;
  if (access.region == nullptr) return;
  const Use use = !access.writes()                    ? Use::kRead
                  : request.manner == Manner::kAtomic ? Use::kAtomic
                                                      : Use::kWrite;
  if (request.manner != Manner::kPlain && request.operation != Operation::kStore &&
      access.region->is_host_visible())
    polled_.add(*access.region, access.offset, request.bytes, Use::kRead);
  // A store that changes nothing cannot be told from no store, whenever it happens.
  bool changes = use != Use::kWrite || request.values == nullptr;
  for (const unsigned lane : Each{changes ? 0 : access.shape.lanes}) {
    unsigned char bytes[16];
    from_values(request, lane, bytes);
    changes = changes ||
              std::memcmp(bytes, access.data + access.shape.offset_of(lane), request.bytes) != 0;
  }
  for (unsigned i = 0; changes && i < access.shape.piece_count; ++i) {
    const Shape::Piece& piece = access.shape.pieces[i];
    footprint_.add(*access.region, access.at(piece.offset), piece.bytes, use, request.site);
  }
}

void StreamOrderCheck::finish() {
  const Job& current = *current_job();
  Work work{current.stream, current.serial, std::move(footprint_), grid_.program, {grid_.origin}};
  work.flags = std::move(polled_);
  release_host_work_before_flags(work);
  check_and_keep(std::move(work));
}

void check_copy_order(const char* doer, const Rows& rows, bool writes, const Origin& origin) {
  if (!StreamOrderCheck::is_needed()) return;
  Work work{current_job()->stream, current_job()->serial, {}, nullptr, {origin}, doer};
  for (std::size_t row = 0; row < rows.height; ++row)
    work.footprint.add(*rows.region, rows.row(row).begin - rows.region->begin, rows.width,
                       writes ? Use::kWrite : Use::kRead);
  check_and_keep(std::move(work));
}

void note_host_touch(const Region& region, Span span, bool writes) {
  constexpr std::uint64_t kPollsBeforeRunning = 10000000;
  constexpr std::size_t kMostOrigins = 32, kMostParts = 4096;
  Order& order = the<Order>();
  if (current_host_work().ends_with_flag && order.recent.size() < kMostParts) {
    order.recent.push_back({kHost, next_serial(), {}});
    order.last_touch = {};
  }
  // Finding a line is slow, so a sweep over an array keeps its first.
  Work& work = order.recent.back();
  const Span last = std::exchange(order.last_touch, span);
  const bool continues = std::exchange(order.last_touch_wrote, writes) == writes &&
                         span.begin - last.begin <= last.bytes;
  if (!continues && work.origins.size() < kMostOrigins) work.origins.push_back(current_origin());
  const auto tag = static_cast<std::uint32_t>(work.origins.size() - 1);
  keep_last_read();
  if (writes) {
    work.footprint.add(region, span.begin - region.begin, span.bytes, Use::kWrite, tag);
  } else {
    order.guess = {&work, &region, span, tag};
  }
  if (span.begin == last.begin && ++order.repeated_touches % kPollsBeforeRunning == 0)
    synchronize_device();  // the host seems to be spinning until the device changes something
}

void note_host_flag(const Region& region, Span span, bool writes) {
  constexpr std::uint64_t kPollsBeforeRunning = 100;
  Order& order = the<Order>();
  if (writes) {
    if (order.guess && order.guess->span.begin == span.begin) order.guess.reset();
    Work& work = current_host_work();
    work.flags.add(region, span.begin - region.begin, span.bytes, Use::kWrite);
    work.ends_with_flag = true;
    return;
  }
  // The host waits for a kernel to set the flag, so the kernel must run now.
  if (std::exchange(order.last_flag, span.begin) != span.begin) order.polls = 0;
  if (++order.polls % kPollsBeforeRunning == 0) synchronize_device();
}

void forget_stream_order() {
  the<Order>().guess.reset();
  the<Order>().recent.clear();
}

}  // namespace emulator
