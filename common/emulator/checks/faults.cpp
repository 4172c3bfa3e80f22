#include <optional>
#include <utility>

#include "checks/bad_addresses.h"
#include "checks/causes.h"
#include "checks/checks.h"
#include "checks/spot.h"
#include "platform/text.h"

namespace emulator {
namespace {

class FaultCheck : public Observer {
 public:
  explicit FaultCheck(Casebook& casebook) : casebook_(casebook) {}

  void on_bad_access(const BadAccess& access) override {
    const Culprit culprit{access.warp, access.lane, access.request.site};
    // The access explains a bad index better, unless the array is the thread's own.
    const bool is_local_array =
        is_waiting_for(access.warp) && window_of(access.address) == Window::kLocal;
    if (is_local_array) settle_index(nullptr);
    if (is_waiting_for(access.warp)) bad_index_.reset();
    if (access.is_misaligned) {
      if (auto* entry = casebook_.open(culprit, "misaligned-access", Rank::kFault))
        describe_misalignment(*entry, access);
    } else if (!is_local_array && !has_local_overflow(access)) {
      if (auto* entry = casebook_.open(culprit, "host-pointer-in-kernel", Rank::kFault))
        describe_bad_address(*entry, access, heap_was_full_);
    }
    casebook_.is_derailed = true;
  }

  void on_problem(const Waiting& where, const Problem& problem) override {
    const Rank rank = problem.is_warning ? Rank::kUninitialized
                      : std::string_view(problem.kind) == "warp-mask" ||
                              std::string_view(problem.kind) == "divergent-barrier"
                          ? Rank::kSynchronization
                          : Rank::kFault;
    heap_was_full_ |= std::string_view(problem.kind) == "device-heap-full";
    if (auto* entry = casebook_.open(culprit_at(where), problem.kind, rank)) {
      entry->headline = problem.headline;
      entry->advice = problem.advice;
      entry->is_warning = problem.is_warning;
    }
  }

  void on_endless(const Waiting& where, bool is_polling) override {
    auto* entry = casebook_.open(culprit_at(where), "endless-loop", Rank::kSynchronization);
    if (entry == nullptr) return;
    if (casebook_.saw_bad_value(*where.warp, first_of(where.lanes)))
      entry->rank = Rank::kConsequence;
    const Grid& grid = where.warp->core.grid;
    if (!is_polling) {
      entry->headline = text("this block is still running after ", grid.step_limit, " steps");
      entry->advice =
          "Check that the loop's variable moves towards its end: a stride of 0, or an unsigned "
          "counter tested with >= 0, never gets there. If the work really is this long, raise "
          "WORKBOOK_EMULATOR_STEP_LIMIT.";
      return;
    }
    entry->headline = "a thread waits for something that no running thread will do";
    entry->advice = "Check who should end the wait, and whether that thread is itself waiting.";
    if (grid.blocks.count() > grid.resident_blocks) {
      entry->advice += text(" The card holds only ", grid.resident_blocks,
                            " of these blocks at once, so a block must not wait for a later one.");
    }
  }

  // The compiler says that an index is outside its array, but not which array that is. The access
  // that follows tells.
  void on_bad_index(const Waiting& where, std::int64_t index, std::size_t length) override {
    if (bad_index_ && !is_waiting_for(*where.warp)) settle_index(nullptr);
    if (!bad_index_) {
      const Origin origin = where.warp->core.program.origin_of(where.site);
      bad_index_ = {where, index, length, {"", "", origin, ""}};
      blame_arithmetic(bad_index_->cause, Trail(*where.warp, first_of(where.lanes), where.site),
                       index < 0);
    }
    where.warp->core.shows_local_accesses = true;
  }
  void on_access(const Access& access) override {
    // The machine itself reads what the compiler says of the array.
    if (bad_index_ && access.request.is_counted)
      settle_index(is_waiting_for(access.warp) ? &access : nullptr);
  }
  // Only unoptimized code has its indices checked.
  bool needs_every_access(const Region* /*region*/, Operation /*operation*/) const override {
    return false;
  }
  void on_local_access(Warp& /*warp*/, const Request& /*request*/) override {
    if (bad_index_) settle_index(nullptr);
  }
  void on_barrier(Block& /*block*/, const std::vector<Waiting>& /*waiting*/) override {
    if (bad_index_) settle_index(nullptr);
  }
  void on_end(Cluster& /*cluster*/) override {
    if (bad_index_) settle_index(nullptr);
  }

 private:
  struct BadIndex {
    Waiting where;
    std::int64_t index;
    std::size_t length;
    Draft cause;  // without advice if none is known
  };

  static Culprit culprit_at(const Waiting& where) {
    return {*where.warp, first_of(where.lanes), where.site};
  }
  bool is_waiting_for(const Warp& warp) const {
    return bad_index_ && bad_index_->where.warp == &warp;
  }
  bool has_local_overflow(const BadAccess& access) const {
    return has_reported_local_array_ && window_of(access.address) == Window::kLocal;
  }

  void settle_index(const Access* access) {
    const BadIndex bad = *std::exchange(bad_index_, std::nullopt);
    if (casebook_.is_derailed) return;
    const unsigned lane = first_of(bad.where.lanes);
    std::optional<Spot> spot;
    if (access != nullptr && has(access->shape.lanes, lane))
      spot.emplace(*access, access->offset_of(lane));
    const char* kind = !spot               ? "array-index"
                       : spot->is_shared() ? "shared-out-of-bounds"
                                           : "global-out-of-bounds";
    has_reported_local_array_ |= !spot;
    auto* entry =
        casebook_.open(culprit_at(bad.where), kind, Rank::kFault, spot ? spot->memory() : nullptr);
    if (entry == nullptr) return;
    entry->headline = text("index ", bad.index, " is outside ", spot ? "a row" : "an array", " of ",
                           counted(bad.length, "element"));
    entry->advice =
        "Each index must stay within its own dimension. Check their order, and the array's size "
        "against the block's.";
    if (!bad.cause.advice.empty()) entry->advice = bad.cause.advice;
    entry->details.insert(entry->details.end(), bad.cause.details.begin(), bad.cause.details.end());
    entry->notes = bad.cause.notes;
    if (!spot) return;
    entry->details.push_back("in " + spot->describe_memory());
    spot->add_history_to(*entry);
  }

  Casebook& casebook_;
  std::optional<BadIndex> bad_index_;
  bool has_reported_local_array_ = false, heap_was_full_ = false;
};

}  // namespace

std::unique_ptr<Observer> check_faults(Casebook& casebook) {
  return std::make_unique<FaultCheck>(casebook);
}

}  // namespace emulator
