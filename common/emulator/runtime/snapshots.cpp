#include "runtime/snapshots.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>

#include "platform/singleton.h"

namespace emulator {
namespace {

using Bytes = std::vector<unsigned char>;

// What has been learned of a region since it was last written.
struct Present {
  std::uint64_t edits = 0, era = 0;
  bool was_compared = false;
  std::weak_ptr<const Bytes> snapshot{};
  std::optional<unsigned char> fill{};
};

struct History {
  std::uint64_t serial = 0;
  std::vector<std::weak_ptr<const Bytes>> snapshots{};
  Present present{};
};

struct Album {
  std::map<const Region*, History> histories;
  std::uint64_t era = 0;
  std::size_t bytes = 0;
};

// The host writes to pinned and managed memory unseen, and a reset to variables.
bool counts_all_edits(const Region& region) {
  return region.is_allocated && region.space == Space::kDevice;
}

History& history_of(const Region& region) {
  Album& album = the<Album>();
  History& history = album.histories[&region];
  if (history.serial != region.serial) history = {region.serial};
  if (!counts_all_edits(region) || history.present.edits != region.edits ||
      history.present.era != album.era)
    history.present = {region.edits, album.era};
  return history;
}

void note_snapshot(const Region& region, const Snapshot& snapshot) {
  Present& present = history_of(region).present;
  present.was_compared = true;
  present.snapshot = snapshot;
}

}  // namespace

Snapshot find_snapshot(Region& region) {
  History& history = history_of(region);
  if (history.present.was_compared) return history.present.snapshot.lock();
  auto& all = history.snapshots;
  all.erase(std::remove_if(all.begin(), all.end(), [](const auto& old) { return old.expired(); }),
            all.end());
  make_accessible(region);
  const auto same = std::find_if(all.begin(), all.end(), [&](const auto& snapshot) {
    return std::memcmp(snapshot.lock()->data(), bytes_at(region.begin), region.bytes) == 0;
  });
  Snapshot found = same != all.end() ? same->lock() : nullptr;
  note_snapshot(region, found);
  return found;
}

Snapshot take_snapshot(Region& region) {
  if (Snapshot known = find_snapshot(region)) return known;
  if (the<Album>().bytes + region.bytes > free_memory() / 8) return nullptr;
  make_accessible(region);
  the<Album>().bytes += region.bytes;
  const unsigned char* first = bytes_at(region.begin);
  Snapshot snapshot(new Bytes(first, first + region.bytes), [](const Bytes* bytes) {
    the<Album>().bytes -= bytes->size();
    delete bytes;
  });
  history_of(region).snapshots.emplace_back(snapshot);
  note_snapshot(region, snapshot);
  return snapshot;
}

void restore_snapshot(Region& region, const Snapshot& snapshot) {
  make_accessible(region);
  mark_written(region, region.span());
  std::memcpy(bytes_at(region.begin), snapshot->data(), region.bytes);
  note_snapshot(region, snapshot);
}

void fill_bytes(Region& region, Span span, unsigned char value) {
  if (history_of(region).present.fill == value) return;
  mark_written(region, span);
  std::memset(bytes_at(span.begin), value, span.bytes);
  if (span.bytes == region.bytes) history_of(region).present.fill = value;
}

void distrust_edit_counts() { ++the<Album>().era; }

}  // namespace emulator
