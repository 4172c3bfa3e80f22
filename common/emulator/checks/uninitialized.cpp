// Finds reads of global and shared memory that nothing has written.
// This file is hot.
#include "checks/checks.h"
#include "checks/spot.h"
#include "platform/text.h"

namespace emulator {
namespace {

class UninitializedCheck : public Observer {
 public:
  explicit UninitializedCheck(Casebook& casebook) : casebook_(casebook) {}

  void on_start(Cluster& cluster) override {
    words_per_block_ = cluster.blocks.front().shared.size() / 64 + 1;
    if (shared_.size() <= cluster.slot) shared_.resize(cluster.slot + 1);
    shared_[cluster.slot].assign(words_per_block_ * cluster.blocks.size(), 0);
  }

  // Most reads lie close together, amid bytes that have all been written.
  void on_access(const Access& access) override {
    if (access.region != nullptr && !access.region->written) return;
    const Shape& shape = access.shape;
    const std::size_t first = access.at(shape.lowest);
    const std::size_t last = access.at(shape.highest) + shape.bytes - 1;
    if (!access.writes()) {
      if (access.region != nullptr) {
        if (access.region->written->has_whole_pages(first, last)) return;
      } else if (last / 64 - first / 64 < 3) {
        const std::uint64_t* flags = flags_of(*access.owner);
        if (~(flags[first / 64] & flags[(first / 64 + last / 64) / 2] & flags[last / 64]) == 0)
          return;
      }
    }
    check_pieces(access);
  }

 private:
  EMULATOR_NEVER_INLINE void check_pieces(const Access& access) {
    const Shape& shape = access.shape;
    if (access.request.operation != Operation::kStore) {
      bool is_written = true;
      for (unsigned i = 0; i < shape.piece_count; ++i)
        is_written &= all_written(access, access.at(shape.pieces[i].offset), shape.pieces[i].bytes);
      if (!is_written) examine_lanes(access);
    }
    for (unsigned i = 0; i < shape.piece_count && access.writes(); ++i)
      mark(access, access.at(shape.pieces[i].offset), shape.pieces[i].bytes);
  }

  // One bit for each byte.
  std::uint64_t* flags_of(const Block& block) {
    return &shared_[block.cluster.slot][block.rank * words_per_block_];
  }

  bool all_written(const Access& access, std::size_t offset, std::size_t bytes) {
    if (access.region != nullptr) return access.region->written->prepare_to_read(offset, bytes);
    const std::uint64_t* flags = flags_of(*access.owner);
    std::uint64_t missing = 0;
    for_each_bit_word(offset, bytes, [&](std::size_t word, std::uint64_t mask) {
      missing |= mask & ~flags[word];
    });
    return missing == 0;
  }

  bool any_written(const Access& access, std::size_t offset, std::size_t bytes) {
    if (access.region != nullptr) return access.region->written->count(offset, bytes) != 0;
    const std::uint64_t* flags = flags_of(*access.owner);
    std::uint64_t present = 0;
    for_each_bit_word(offset, bytes,
                      [&](std::size_t word, std::uint64_t mask) { present |= mask & flags[word]; });
    return present != 0;
  }

  void mark(const Access& access, std::size_t offset, std::size_t bytes) {
    if (access.region != nullptr) return access.region->written->prepare_to_write(offset, bytes);
    std::uint64_t* flags = flags_of(*access.owner);
    for_each_bit_word(offset, bytes,
                      [&](std::size_t word, std::uint64_t mask) { flags[word] |= mask; });
  }

  // The host's writes are not all seen, but they replace the poison.
  static bool host_has_written(const Access& access, std::size_t offset, std::size_t bytes) {
    if (access.region == nullptr || !access.region->is_host_visible()) return false;
    if (access.region->bytes - offset / 4 * 4 < 4) return true;  // too short to hold the poison
    for (std::size_t byte = offset; byte < offset + bytes; byte += 4) {
      if (!holds_poison(access.region->begin + byte)) return true;
    }
    return false;
  }

  // Copying a struct reads its padding too, so this reports only if no byte of it was written.
  void examine_lanes(const Access& access) {
    const Request& request = access.request;
    const std::size_t size =
        access.region != nullptr ? access.region->bytes : access.owner->shared.size();
    for (const unsigned lane : Each{access.shape.lanes}) {
      const std::size_t offset = access.offset_of(lane);
      if (host_has_written(access, offset, request.bytes)) {
        mark(access, offset, request.bytes);
        continue;
      }
      const std::size_t start = offset - std::min<std::size_t>(offset, request.object_offset);
      const std::size_t bytes =
          std::min<std::size_t>(std::max(request.bytes, request.object_bytes), size - start);
      if (!any_written(access, start, bytes)) {
        if (!host_has_written(access, start, bytes)) report(access, lane);
      } else if (request.object_bytes == 0 && !all_written(access, offset, request.bytes)) {
        warn_of_part(access, lane);
      }
    }
  }

  // Only a warning, since a bit field is changed by reading the word around it.
  void warn_of_part(const Access& access, unsigned lane) {
    const ptx::Statement& statement =
        *access.warp.core.program.instruction_at(access.request.site).statement;
    if (statement.name() != "ld" || statement.operands[0].kind == ptx::Operand::Kind::kVector)
      return;
    const Spot spot(access, access.offset_of(lane));
    auto* entry = casebook_.open({access.warp, lane, access.request.site}, "partly-uninitialized",
                                 Rank::kUninitialized, spot.memory());
    if (entry == nullptr) return;
    entry->is_warning = true;
    entry->headline = text("a thread reads a value of ", counted(access.request.bytes, "byte"),
                           ", and only some of them have been written");
    spot.add_to(*entry);
    entry->advice =
        "Check the size of the copy or memset that filled it, and that it is read as the type that "
        "was written.";
  }

  void report(const Access& access, unsigned lane) {
    const Spot spot(access, access.offset_of(lane));
    casebook_.note_bad_value(access.warp, lane);
    if (access.request.object_offset != 0) return;  // each struct counts once
    auto* entry = casebook_.open({access.warp, lane, access.request.site},
                                 spot.is_shared() ? "uninitialized-shared" : "uninitialized-global",
                                 Rank::kUninitialized, spot.memory());
    if (entry == nullptr) return;
    entry->headline = "a thread reads memory that nothing has written";
    spot.add_to(*entry);
    entry->advice =
        spot.is_shared()
            ? "Shared memory starts with junk in every block. Write each element that will "
              "be read, zeros for threads past the end of the data, then __syncthreads()."
            : "New memory holds junk. Clear a sum with cudaMemset, and check that the "
              "upload is there and that its size is in bytes and covers everything.";
  }

  Casebook& casebook_;
  std::vector<std::vector<std::uint64_t>> shared_;  // by the cluster's slot
  std::size_t words_per_block_ = 0;
};

}  // namespace

std::unique_ptr<Observer> check_uninitialized_reads(Casebook& casebook) {
  return std::make_unique<UninitializedCheck>(casebook);
}

}  // namespace emulator
