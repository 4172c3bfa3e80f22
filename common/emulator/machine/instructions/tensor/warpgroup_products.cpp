// wgmma: the matrix product of four warps, with operands in shared memory. Each warp works out its
// 16 rows when it issues the instruction. The operands still count as being read until the wait.
#include <cstring>

#include "machine/core.h"
#include "machine/instructions/tensor/families.h"
#include "machine/instructions/tensor/fragments.h"
#include "machine/rehearsal.h"

namespace emulator::tensor {
namespace {

using ptx::Type;
constexpr unsigned kWarpsInGroup = 4, kRows = 16, kMostColumns = 256;
constexpr unsigned kSwizzleChunk = 16;  // bytes; k spans two of these
constexpr unsigned kMostInB = kMostColumns * 32;

// An operand in shared memory, read 32 chunks at a time. `extent` is its size across k.
struct SharedOperand {
  unsigned extent = 0;
  bool is_transposed = false;  // a chunk runs across k, not along it
  Spread spread;

  unsigned chunks() const { return 2 * extent; }
};

SharedOperand shared_operand(const DataType& type, unsigned extent, unsigned k,
                             bool is_transposed) {
  const unsigned per_chunk = k / 2, requests = (2 * extent + kWarpSize - 1) / kWarpSize;
  return {extent, is_transposed,
          Spread(type, requests * per_chunk, [=](unsigned lane, unsigned element) {
            const unsigned chunk = element / per_chunk * kWarpSize + lane, i = element % per_chunk;
            return is_transposed ? place_of(k, chunk % k, chunk / k * per_chunk + i)
                                 : place_of(k, chunk % 2 * per_chunk + i, chunk / 2);
          })};
}

// Where the chunks of an operand lie, as its descriptor says.
class Layout {
 public:
  Layout(std::uint64_t descriptor, bool is_transposed, unsigned first_row)
      : start_(field(descriptor, 0)),
        leading_(field(descriptor, 16)),
        stride_(field(descriptor, 32)),
        base_(descriptor >> 49 & 7),
        width_(descriptor >> 62 == 0 ? kSwizzleChunk : 256U >> (descriptor >> 62)),
        first_chunk_(2 * first_row),
        is_transposed_(is_transposed) {}

  std::uint32_t start() const { return start_; }
  std::uint32_t offset_of(unsigned chunk) const {
    const std::uint32_t plain = start_ + unswizzled(first_chunk_ + chunk);
    return plain ^ ((plain / 128 - base_) & (width_ / kSwizzleChunk - 1)) * kSwizzleChunk;
  }

 private:
  static std::uint32_t field(std::uint64_t descriptor, unsigned bit) {
    return (descriptor >> bit & 0x3fff) * kSwizzleChunk;
  }

  // An operand is made of blocks of eight lines, each line as wide as the swizzle.
  std::uint32_t unswizzled(unsigned chunk) const {
    const bool is_swizzled = width_ != kSwizzleChunk;
    if (!is_transposed_) {
      const unsigned row = chunk / 2;
      return row / 8 * stride_ + row % 8 * width_ +
             chunk % 2 * (is_swizzled ? kSwizzleChunk : leading_);
    }
    const unsigned depth = chunk % 16, across = chunk / 16 * kSwizzleChunk;
    return depth % 8 * width_ + depth / 8 * (is_swizzled ? stride_ : leading_) + across % width_ +
           across / width_ * (is_swizzled ? leading_ : stride_);
  }

  std::uint32_t start_, leading_, stride_, base_, width_, first_chunk_;
  bool is_transposed_;
};

// A descriptor is only an offset, so its variable is taken to be the one in which it starts.
std::uint64_t origin_for(const Warp& warp, std::uint32_t offset) {
  const std::vector<SharedVariable>& variables = warp.core.program.shared_variables();
  unsigned found = 0;
  for (unsigned i = 1; i < variables.size(); ++i) {
    if (offset - variables[i].offset < variables[i].bytes) found = i;
  }
  return SharedAddress::of(warp.block.rank, found, 0).generic();
}

struct Reading {
  Layout layout;
  std::uint64_t origin;  // the generic address of offset 0
  unsigned first, end;   // chunks
  SiteId site;

  // Shows the chunks to the observers, and puts them into the matrix if there is one.
  bool read(Warp& warp, const Spread* spread, std::uint32_t* matrix) const {
    Row addresses[2] = {}, values[4] = {};
    Request request;
    request.bytes = kSwizzleChunk;
    request.site = site;
    request.addresses = addresses;
    request.values = values;
    request.is_counted = false;
    const Lanes live = warp.live;
    for (unsigned chunk = first; chunk < end; chunk += kWarpSize) {
      const unsigned count = std::min(end - chunk, kWarpSize);
      for (unsigned lane = 0; lane < count; ++lane)
        set(addresses, lane, origin + layout.offset_of(chunk + lane));
      request.lanes = kAllLanes >> (kWarpSize - count);
      perform(warp, request);
      if (warp.live != live) return false;
      for (unsigned word = 0; spread != nullptr && word < 4; ++word)
        spread->unpack(chunk / kWarpSize * 4 + word, values[word], matrix);
    }
    return true;
  }

  std::uint64_t checksum(const Block& block) const {
    std::uint64_t sum = 0;
    for (unsigned chunk = first; chunk < end; ++chunk) {
      std::uint64_t halves[2];
      std::memcpy(halves, &block.shared[layout.offset_of(chunk)], kSwizzleChunk);
      for (const std::uint64_t half : halves) sum = (sum ^ half ^ sum >> 32) * 0x9e3779b97f4a7c15;
    }
    return sum;
  }
};

void keep_reading(Warp& warp, const Reading& reading) {
  if (warp.core.program.is_optimized() || reading.first == reading.end) return;
  warp.matrix_products.add(
      kAllLanes, [&warp, reading, before = reading.checksum(warp.block)](Lanes lanes) {
        if (!has(lanes, 0)) return;
        if (reading.checksum(warp.block) == before)
          return void(reading.read(warp, nullptr, nullptr));
        report_at({&warp, lanes, reading.site},
                  {"shared-race",
                   "an operand of this wgmma was overwritten while it was still being read",
                   "wgmma runs in the background. Its operands must stay as they are until "
                   "wgmma.commit_group and a wgmma.wait_group have covered it."});
      });
}

// The four warps share B, and their wait is a joint one, so each keeps an eye on a quarter of it.
bool read_operand(Warp& warp, const Instruction& instruction, unsigned descriptor,
                  const SharedOperand& operand, bool is_a, std::uint32_t* matrix) {
  const unsigned member = warp.index % kWarpsInGroup;
  const Layout layout(get<std::uint64_t>(warp.rows(instruction.operands[descriptor]), 0),
                      operand.is_transposed, is_a ? member * kRows : 0);
  Reading reading{layout, origin_for(warp, layout.start()), 0, operand.chunks(),
                  warp.site_of(instruction)};
  if (!reading.read(warp, &operand.spread, matrix)) return false;
  if (!is_a) {
    reading.first = operand.chunks() / kWarpsInGroup * member;
    reading.end = reading.first + operand.chunks() / kWarpsInGroup;
  }
  keep_reading(warp, reading);
  return true;
}

void fail_for_lack_of_warps(Warp& warp, const Instruction& instruction) {
  warp.fail(instruction,
            {"warp-mask", "wgmma is run by only part of a warpgroup",
             "All 128 threads of four neighbouring warps must run each wgmma instruction, and the "
             "first warp's index must be a multiple of 4."},
            Error::kIllegalInstruction);
}

bool gather_warp_of_a_group(Warp& warp, const Instruction& instruction) {
  if (!warp.gather_all_lanes(instruction, "wgmma")) return false;
  if ((warp.index | (kWarpsInGroup - 1)) < warp.block.warps.size()) return true;
  fail_for_lack_of_warps(warp, instruction);
  return false;
}

struct GroupProduct {
  Product product;
  Fragment sums, a_in_registers;
  SharedOperand a, b;  // the extent of `a` is 0 if it is in registers
};

// Its operands are the two descriptors, and whether to add to the sums.
void run_group_product(Warp& warp, const Instruction& instruction) {
  if (!gather_warp_of_a_group(warp, instruction)) return;
  // A rehearsal's results are thrown away, and the arithmetic would be nearly all of its time.
  if (Rehearsal::of(warp.core) != nullptr) return;
  const auto& work = instruction.details_as<GroupProduct>();
  std::uint32_t a[Product::kMostInA], b[kMostInB], sums[kRows * kMostColumns];
  if (work.a.extent == 0) {
    work.a_in_registers.read(warp, a);
  } else if (!read_operand(warp, instruction, 0, work.a, true, a)) {
    return;
  }
  if (!read_operand(warp, instruction, 1, work.b, false, b)) return;
  if (warp.rows(instruction.operands[2])->words[0] != 0) {
    work.sums.read(warp, sums);
  } else {
    std::fill_n(sums, kRows * work.product.n, 0);
  }
  multiply(work.product, a, b, sums);
  work.sums.write(warp, sums);
}

void decode_product(Decoder& decoder) {
  take_sync_aligned(decoder);
  GroupProduct work;
  Product& product = work.product = take_shape(decoder);
  const std::vector<const DataType*> types = take_types(decoder);
  if (types.size() != 3) decoder.refuse("it needs the types of D, A and B");
  product.c = product.d = types[0];
  product.a = types[1];
  product.b = types[2];
  check_types(decoder, product);
  const DataType& type = *product.a;
  const unsigned n = product.n, k = product.k;
  if (product.m != kWarpsInGroup * kRows || n == 0 || n > kMostColumns || n % kStrip != 0 ||
      k * type.bits != 256 || type.bits < 8 || type.bits > 32)
    decoder.refuse("wgmma has no such shape for this type");
  product.m = kRows;
  product.step = k;
  if (type.bits == 8) product.kept_bits = 13;

  const bool a_is_shared = decoder.operand(1).kind != ptx::Operand::Kind::kVector;
  std::size_t next = 4;
  if (type.is_float()) {
    product.negates = literal(decoder, 4) * literal(decoder, 5) < 0;
    next = 6;
  } else {
    product.saturates = decoder.take("satfinite");
  }
  const bool transposes_a = type.bits == 16 && a_is_shared && literal(decoder, next++) != 0;
  const bool transposes_b = type.bits == 16 && literal(decoder, next++) != 0;
  if (decoder.operand_count() != next) decoder.refuse("it has too many operands");

  work.sums = {decoder, 0, Fragment::Use::kWritten, *product.d, sums_spread(*product.d, kRows, n)};
  if (a_is_shared) {
    work.a = shared_operand(type, kRows, k, transposes_a);
  } else {
    work.a_in_registers = {decoder, 1, Fragment::Use::kRead, type, operand_spread(type, kRows, k)};
  }
  work.b = shared_operand(type, n, k, transposes_b);
  const GroupProduct* kept = decoder.keep(std::move(work));
  decoder
      .emit(run_group_product, {a_is_shared ? decoder.source(1, Type::kU64) : Slot{},
                                decoder.source(2, Type::kU64), decoder.source(3, Type::kPred)})
      .details = kept;
}

// On a GPU the four warps multiply as one, so when one of them has waited, none reads the operands
// any more. Kernels rely on that: one thread of the 128 hands a buffer back. Here they meet at an
// mbarrier of their own, which lies beyond the end of shared memory.
Mbarrier& barrier_of_group(Warp& warp) {
  const std::uint32_t offset = 0x80000000U + warp.index / kWarpsInGroup;
  return warp.block.mbarriers.try_emplace(offset, kWarpsInGroup).first->second;
}

void finish_and_arrive(Warp& warp, const Instruction& instruction) {
  if (!gather_warp_of_a_group(warp, instruction)) return;
  warp.matrix_products.wait(kAllLanes, instruction.variant);
  Mbarrier& barrier = barrier_of_group(warp);
  const Row phase = row_of(static_cast<std::uint32_t>(barrier.phase()));
  warp.write(instruction.operands[0], &phase, 1);
  for (Observer* observer : warp.core.observers)
    observer->on_signal(warp.block.cluster, &warp, &barrier);
  barrier.arrive(1);
}

void wait_for_group(Warp& warp, const Instruction& instruction) {
  const Mbarrier& barrier = barrier_of_group(warp);
  const std::uint32_t phase = warp.rows(instruction.operands[0])->words[first_of(warp.active)];
  if (static_cast<std::uint32_t>(barrier.phase()) != phase) {
    for (Observer* observer : warp.core.observers) observer->on_wait(warp, &barrier);
    return;
  }
  for (unsigned member = 0; member < kWarpsInGroup; ++member) {
    if (warp.block.warps[warp.index ^ member].live == 0)
      return fail_for_lack_of_warps(warp, instruction);
  }
  warp.retry(instruction);
}

}  // namespace

void add_warpgroup_products(InstructionSet& set) {
  set["wgmma.mma_async"] = decode_product;
  set["wgmma.fence"] = [](Decoder& decoder) {
    take_sync_aligned(decoder);
    decoder.emit([](Warp& warp, const Instruction& self) { gather_warp_of_a_group(warp, self); });
  };
  set["wgmma.commit_group"] = [](Decoder& decoder) {
    take_sync_aligned(decoder);
    decoder.emit([](Warp& warp, const Instruction& self) {
      if (gather_warp_of_a_group(warp, self)) warp.matrix_products.commit(kAllLanes);
    });
  };
  set["wgmma.wait_group"] = [](Decoder& decoder) {
    take_sync_aligned(decoder);
    const Slot phase = decoder.scratch(1);
    decoder.emit(finish_and_arrive, {phase}).variant =
        static_cast<std::uint32_t>(literal(decoder, 0));
    decoder.emit(wait_for_group, {phase});
  };
  // Registers are not scarce here, so there is nothing to hand from one warpgroup to another.
  set["setmaxnreg"] = [](Decoder& decoder) {
    take_sync_aligned(decoder);
    const std::int64_t count = literal(decoder, 0);
    if (decoder.take_one_of({"inc", "dec"}) < 0 || !decoder.take("u32") || count < 24 ||
        count > 256 || count % 8 != 0)
      decoder.refuse("it needs .inc or .dec, .u32, and a multiple of 8 from 24 to 256");
  };
}

}  // namespace emulator::tensor
