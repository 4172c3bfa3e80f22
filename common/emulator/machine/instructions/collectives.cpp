// Shuffles, votes and their kin. A lane waits until the lanes in its mask have come to an
// instruction of the same kind, though perhaps on another line. This file is hot.
#include <algorithm>

#include "machine/core.h"
#include "machine/instructions/families.h"
#include "machine/lanewise.h"
#include "platform/text.h"

namespace emulator {
namespace {

using ptx::Type;
using std::uint32_t;

enum Operands { kResult, kPredicate, kValue, kSecond, kThird, kMask };

// What the lanes bring, and what they take away. The words of the other lanes are junk.
struct Table {
  Lanes lanes;
  const Row *masks, *values, *second, *third;
  unsigned value_rows;
  Row result, predicate, sources;

  Lanes partners(unsigned lane) const {
    return (masks->words[lane] | kLaneBits.words[lane]) & lanes;
  }
};

struct Kind {
  const char* name;
  void (*compute)(Table& table);
  bool is_shuffle = false, has_predicate = false;
  void (*compute_wide)(Table& table) = compute;  // for a processor with wide vectors
};

template <void (*Function)(Table& table)>
EMULATOR_WIDE void with_wide_vectors(Table& table) {
  Function(table);
}

// Sorts, scans and sums spend much of their time in these.
template <void (*Function)(Table& table)>
constexpr Kind busy_kind(const char* name, bool is_shuffle) {
  return {name, Function, is_shuffle, is_shuffle, with_wide_vectors<Function>};
}

template <void (*Function)(Table& table, unsigned lane)>
void lane_by_lane(Table& table) {
  table.result = table.predicate = {};
  for (const unsigned lane : Each{table.lanes}) Function(table, lane);
}

enum class Direction { kUp, kDown, kXor, kIndex };

template <Direction Way>
EMULATOR_ALWAYS_INLINE void shuffle(Table& table) {
  const Row &operands = *table.second, &bounds = *table.third;
  EMULATOR_LANES_ARE_INDEPENDENT
  for (int lane = 0; lane < 32; ++lane) {
    const auto operand = static_cast<int>(operands.words[lane] % kWarpSize);
    const auto segment = static_cast<int>((bounds.words[lane] >> 8) % kWarpSize);
    const int limit =
        (lane & segment) | (static_cast<int>(bounds.words[lane] % kWarpSize) & ~segment);
    const int source = Way == Direction::kUp     ? lane - operand
                       : Way == Direction::kDown ? lane + operand
                       : Way == Direction::kXor  ? lane ^ operand
                                                 : (lane & segment) | (operand & ~segment);
    const bool is_in_range = Way == Direction::kUp ? source >= limit : source <= limit;
    table.sources.words[lane] = static_cast<unsigned>(is_in_range ? source : lane);
    table.predicate.words[lane] = is_in_range ? 1 : 0;
  }
  // From a lane that takes no part, the value is undefined on a GPU.
  for_each_lane(table.lanes, [&](unsigned lane) {
    const unsigned source = table.sources.words[lane];
    table.result.words[lane] =
        has(table.partners(lane), source) ? table.values->words[source] : kPoison;
  });
}

enum class Question { kBallot, kAny, kAll, kUniform };

template <Question Asks>
EMULATOR_ALWAYS_INLINE void vote(Table& table) {
  const Lanes ayes = nonzero_lanes(*table.values);
  EMULATOR_LANES_ARE_INDEPENDENT
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const Lanes partners = table.partners(lane), ballot = ayes & partners;
    const uint32_t any = ballot != 0 ? 1 : 0, all = ballot == partners ? 1 : 0;
    table.result.words[lane] = Asks == Question::kBallot ? ballot
                               : Asks == Question::kAny  ? any
                               : Asks == Question::kAll  ? all
                                                         : all | (any ^ 1);
  }
}

void match_any(Table& table, unsigned lane) {
  Lanes same = table.partners(lane);
  for (unsigned row = 0; row < table.value_rows; ++row) {
    Row differences;
    for (unsigned other = 0; other < kWarpSize; ++other)
      differences.words[other] = table.values[row].words[other] ^ table.values[row].words[lane];
    same &= ~nonzero_lanes(differences);
  }
  table.result.words[lane] = same;
}

void match_all(Table& table, unsigned lane) {
  match_any(table, lane);
  table.predicate.words[lane] = table.result.words[lane] == table.partners(lane);
  if (table.predicate.words[lane] == 0) table.result.words[lane] = 0;
}

// The second operand says which, in the order of decode_redux. The third is the sign bit, or 0.
void reduce(Table& table, unsigned lane) {
  const uint32_t sign = table.third->words[lane];
  uint32_t total = table.values[0].words[lane];
  for (const unsigned other : Each{table.partners(lane) & ~(1U << lane)}) {
    const uint32_t value = table.values[0].words[other];
    const bool is_less = (value ^ sign) < (total ^ sign);
    const uint32_t results[] = {total + value, is_less ? value : total, is_less ? total : value,
                                total & value, total | value,           total ^ value};
    total = results[table.second->words[lane]];
  }
  table.result.words[lane] = total;
}

void elect(Table& table, unsigned lane) {
  table.result.words[lane] = first_of(table.partners(lane));
  table.predicate.words[lane] = table.result.words[lane] == lane;
}

constexpr Kind kShuffles[] = {busy_kind<shuffle<Direction::kUp>>("__shfl_up_sync", true),
                              busy_kind<shuffle<Direction::kDown>>("__shfl_down_sync", true),
                              busy_kind<shuffle<Direction::kXor>>("__shfl_xor_sync", true),
                              busy_kind<shuffle<Direction::kIndex>>("__shfl_sync", true)};
constexpr Kind kVotes[] = {busy_kind<vote<Question::kBallot>>("__ballot_sync", false),
                           busy_kind<vote<Question::kAny>>("__any_sync", false),
                           busy_kind<vote<Question::kAll>>("__all_sync", false),
                           busy_kind<vote<Question::kUniform>>("__uni_sync", false)};
constexpr Kind kMatches[] = {{"__match_any_sync", lane_by_lane<match_any>},
                             {"__match_all_sync", lane_by_lane<match_all>, false, true}};
constexpr Kind kReductions[] = {
    {"__reduce_add_sync", lane_by_lane<reduce>}, {"__reduce_min_sync", lane_by_lane<reduce>},
    {"__reduce_max_sync", lane_by_lane<reduce>}, {"__reduce_and_sync", lane_by_lane<reduce>},
    {"__reduce_or_sync", lane_by_lane<reduce>},  {"__reduce_xor_sync", lane_by_lane<reduce>}};
constexpr Kind kElect{"elect.sync", lane_by_lane<elect>, false, true};
constexpr Kind kSyncWarp{"__syncwarp", nullptr};

// Paths that meet are past their instruction, whose `variant` is the number of rows in its value.
const Instruction& instruction_of(const Path& path) { return path.next[-1]; }
const Kind& kind_of(const Path& path) { return instruction_of(path).details_as<Kind>(); }

Lanes expected_by(Warp& warp, const Path& path) {
  const Row& masks = *warp.rows(path, instruction_of(path).operands[kMask]);
  if (instruction_of(path).operands[kMask].is_constant) return masks.words[0];
  Lanes lanes = 0;
  for (const unsigned lane : Each{path.lanes}) lanes |= masks.words[lane];
  return lanes;
}

// Computes the results, and shows the meeting to the observers.
EMULATOR_ALWAYS_INLINE void hold(Warp& warp, const Instruction& instruction, SiteId site,
                                 Table& table) {
  const Kind& kind = instruction.details_as<Kind>();
  if (kind.compute != nullptr) (warp.core.is_wide ? kind.compute_wide : kind.compute)(table);
  const Meeting meeting{warp,
                        kind.name,
                        site,
                        table.lanes,
                        *table.masks,
                        kind.is_shuffle ? &table.sources : nullptr,
                        kind.compute != nullptr};
  for (Observer* observer : warp.core.observers) observer->on_meeting(meeting);
}

// Paths that meet have their operands in different places, so these are collected first.
void complete(Warp& warp, Path* const* paths, std::size_t count) {
  Row masks{}, values[2]{}, second{}, third{};
  Table table{0, &masks, values, &second, &third, 2, {}, {}, {}};
  for (std::size_t i = 0; i < count; ++i) {
    const Path& path = *paths[i];
    const Slot* operands = instruction_of(path).operands;
    table.lanes |= path.lanes;
    assign(&masks, warp.rows(path, operands[kMask]), 1, path.lanes);
    assign(values, warp.rows(path, operands[kValue]), instruction_of(path).variant, path.lanes);
    assign(&second, warp.rows(path, operands[kSecond]), 1, path.lanes);
    assign(&third, warp.rows(path, operands[kThird]), 1, path.lanes);
  }
  hold(warp, instruction_of(*paths[0]), warp.waiting(*paths[0]).site, table);
  for (std::size_t i = 0; i < count; ++i) {
    Path& path = *paths[i];
    assign(warp.rows(path, instruction_of(path).operands[kResult]), &table.result, 1, path.lanes);
    assign(warp.rows(path, instruction_of(path).operands[kPredicate]), &table.predicate, 1,
           path.lanes);
    path.state = Path::State::kReady;
  }
}

// The intrinsics pass 32 - width, as a mask of the lane's high bits.
EMULATOR_NEVER_INLINE void check_width(Warp& warp, const Instruction& instruction) {
  const int width =
      32 - (get<std::int32_t>(warp.rows(instruction.operands[kThird]), first_of(warp.active)) >> 8);
  if (width >= 1 && width <= 32 && (width & (width - 1)) == 0) return;
  // CUB writes the instruction itself, and gives a warp with no items a negative last lane.
  const Module& module = *warp.frame().routine().symbol->module;
  if (is_library_file(module.place_of(instruction.statement->location).file)) return;
  warp.report(
      instruction,
      {"warp-mask", text(instruction.details_as<Kind>().name, " is given a width of ", width),
       "The width is 1, 2, 4, 8, 16 or 32. A shuffle cannot reach beyond its warp."});
}

EMULATOR_ALWAYS_INLINE void meet(Warp& warp, const Instruction& instruction) {
  const Kind& kind = instruction.details_as<Kind>();
  if (kind.is_shuffle) check_width(warp, instruction);
  const Path own{warp.active, const_cast<Frame*>(&warp.frame()), &instruction + 1,
                 Path::State::kInMeeting, 0};
  if (warp.active != warp.live && (expected_by(warp, own) & warp.live & ~warp.active) != 0)
    return warp.wait(Path::State::kInMeeting);
  const Slot* operands = instruction.operands;
  Table table;
  table.lanes = warp.active;
  table.masks = warp.rows(operands[kMask]);
  table.values = warp.rows(operands[kValue]);
  table.second = warp.rows(operands[kSecond]);
  table.third = warp.rows(operands[kThird]);
  table.value_rows = instruction.variant;
  hold(warp, instruction, warp.site_of(instruction), table);
  if (kind.compute != nullptr) warp.write(operands[kResult], &table.result, 1);
  if (kind.has_predicate) warp.write(operands[kPredicate], &table.predicate, 1);
}

void read_active_mask(Warp& warp, const Instruction& instruction) {
  const Row mask = row_of(warp.active);
  warp.write(instruction.operands[0], &mask, 1);
}

// The statement's first operand is the result, or the result and a predicate. Its last is the mask.
void emit_meeting(Decoder& decoder, const Kind& kind, Type type, Slot value, Slot second,
                  Slot third) {
  std::vector<ptx::Operand> results =
      kind.compute != nullptr ? decoder.parts(0) : std::vector<ptx::Operand>();
  results.resize(2);
  const Slot mask = decoder.source(decoder.operand_count() - 1, Type::kB32);
  Instruction& instruction =
      decoder.emit(vectorized<meet>(),
                   {decoder.destination(results[0], Type::kB32),
                    decoder.destination(results[1], Type::kPred), value, second, third, mask});
  instruction.details = &kind;
  instruction.variant = ptx::bytes_of(type) == 8 ? 2 : 1;
}

int take_mode(Decoder& decoder, std::initializer_list<std::string_view> modes) {
  const int mode = decoder.take_one_of(modes);
  if (mode < 0) decoder.refuse();
  if (!decoder.take("sync")) decoder.refuse("since Volta only its .sync form exists");
  return mode;
}

void decode_shfl(Decoder& decoder) {
  const Kind& kind = kShuffles[take_mode(decoder, {"up", "down", "bfly", "idx"})];
  const Type type = decoder.take_type();
  emit_meeting(decoder, kind, type, decoder.source(1, type), decoder.source(2, type),
               decoder.source(3, type));
}

void decode_vote(Decoder& decoder) {
  const Kind& kind = kVotes[take_mode(decoder, {"ballot", "any", "all", "uni"})];
  const Slot vote = decoder.source(1, Type::kPred);
  emit_meeting(decoder, kind, decoder.take_type(), vote, vote, vote);
}

void decode_match(Decoder& decoder) {
  const Kind& kind = kMatches[take_mode(decoder, {"any", "all"})];
  const Type type = decoder.take_type();
  const Slot value = decoder.source(1, type);
  emit_meeting(decoder, kind, type, value, value, value);
}

void decode_redux(Decoder& decoder) {
  const int mode = take_mode(decoder, {"add", "min", "max", "and", "or", "xor"});
  const Type type = decoder.take_type();
  if (ptx::is_float(type)) decoder.refuse();
  emit_meeting(decoder, kReductions[mode], type, decoder.source(1, type),
               decoder.constant(static_cast<unsigned>(mode)),
               decoder.constant(ptx::is_signed(type) ? 1U << 31 : 0));
}

template <const Kind& Meets>
void decode_without_values(Decoder& decoder) {
  const Slot zero = decoder.constant(0);
  emit_meeting(decoder, Meets, Type::kB32, zero, zero, zero);
}

}  // namespace

bool release_meetings(Warp& warp, bool by_force) {
  bool has_released = false;
  for (Path& first : warp.parked()) {
    if (first.state != Path::State::kInMeeting) continue;
    Path* paths[kWarpSize] = {&first};
    std::size_t count = 1;
    Lanes present = first.lanes;
    Lanes expected = expected_by(warp, first);
    for (std::size_t before = 0; before != count;) {
      before = count;
      for (Path& other : warp.parked()) {
        if (other.state != Path::State::kInMeeting || (other.lanes & expected & ~present) == 0 ||
            &kind_of(other) != &kind_of(first) || (expected_by(warp, other) & present) == 0) {
          continue;
        }
        paths[count++] = &other;
        present |= other.lanes;
        expected |= expected_by(warp, other);
      }
    }
    if (!by_force && (expected & warp.live & ~present) != 0) continue;
    complete(warp, paths, count);
    has_released = true;
    if (by_force) break;
  }
  return has_released;
}

void add_collectives(InstructionSet& set) {
  set["shfl"] = decode_shfl;
  set["vote"] = decode_vote;
  set["match"] = decode_match;
  set["redux"] = decode_redux;
  set["elect.sync"] = decode_without_values<kElect>;
  set["bar.warp.sync"] = decode_without_values<kSyncWarp>;
  set["activemask.b32"] = [](Decoder& decoder) {
    decoder.emit(read_active_mask, {decoder.destination(0, Type::kB32)});
  };
}

}  // namespace emulator
