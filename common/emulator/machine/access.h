// A warp's loads, stores and atomics: where they lead, and what observers are shown of them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "machine/instruction.h"
#include "machine/lanes.h"
#include "memory/regions.h"

namespace emulator {

class Block;
struct Access;

enum class Operation : std::uint8_t { kLoad, kStore, kAtomic };

enum class Manner : std::uint8_t {
  kPlain,
  kVolatile,  // also a relaxed or acquiring load
  kAtomic,    // also a relaxed or releasing store
  kPending,   // an asynchronous copy to these bytes begins; nothing may touch them until it lands
  kLanded,    // it has landed, and the thread that began it knows
  kDelivered  // it has landed, and only those who wait for its mbarrier will know
};

// How the addresses of a request lie relative to that of its first lane. An instruction mostly has
// the same shape each time, so what follows from the shape is worked out once.
struct Shape {
  // Neighbouring lanes that ask for one address, or for neighbouring ones.
  struct Run {
    std::int32_t offset;
    std::uint8_t first_lane, lanes;
    bool is_broadcast;
  };
  // The bytes asked for, each once, in the order of their addresses.
  struct Piece {
    std::int32_t offset;
    std::uint32_t bytes;
  };

  Row offsets;  // as std::int32_t, and 0 for lanes that take no part
  Lanes lanes = 0;
  std::uint32_t bytes = 0;     // of each lane
  std::uint64_t serial = 0;    // changes whenever the shape does
  std::uint32_t misalignment;  // all the offsets, ORed
  std::int32_t lowest, highest;
  unsigned run_count, piece_count;
  Run runs[kWarpSize];
  Piece pieces[kWarpSize];

  std::int32_t offset_of(unsigned lane) const { return get<std::int32_t>(&offsets, lane); }
  std::uint32_t bytes_of(const Run& run) const {
    return run.is_broadcast ? bytes : run.lanes * bytes;
  }
  void analyze();  // from `offsets`, `lanes` and `bytes`
  // The same, but scattered lanes get no runs, and a piece each in no order. That is enough to
  // check their bounds and to move their data.
  void analyze_roughly();
};

// What an instruction asks for.
struct Request {
  Operation operation = Operation::kLoad;
  Manner manner = Manner::kPlain;
  std::uint32_t bytes = 4;  // of each lane: 1, 2, 4, 8 or 16, and the address must be a multiple
  Lanes lanes = 0;
  SiteId site = 0;
  const Row* addresses = nullptr;  // two rows, generic
  std::int64_t offset = 0;
  // One row for each word, or one for less than a word. An atomic's old values go here.
  Row* values = nullptr;
  // Carries out an atomic, and says whether that has changed any byte.
  bool (*update)(const Access& access) = nullptr;
  const Instruction* instruction = nullptr;
  // A part of a struct that is copied whole, whose padding need not have been written.
  std::uint32_t object_offset = 0, object_bytes = 0;
  bool is_counted = true;
  bool validates_guess = false;  // an atomic such as atomicCAS, before which it is usual to read
};

// The part of a request that goes to one region, or to one block's shared memory. Observers see it
// after its addresses have been checked, and before the data moves.
struct Access {
  Warp& warp;
  const Request& request;
  const Shape& shape;
  Region* region;       // null for shared memory
  Block* owner;         // of the shared memory
  std::size_t offset;   // of the first lane, in the region or the shared memory
  unsigned char* data;  // the same place in the computer's memory
  bool is_first_part;

  bool writes() const { return request.operation != Operation::kLoad; }
  std::size_t offset_of(unsigned lane) const { return at(shape.offset_of(lane)); }
  std::size_t at(std::int32_t relative) const {
    return offset + static_cast<std::size_t>(relative);
  }
};

// Checks a request, shows it and carries it out. Lanes with a bad address end there.
void perform(Warp& warp, const Request& request);

// For the copy engine and the tensor cores: checks and shows an uncounted access by one lane to any
// number of neighbouring bytes, at a generic address of global or shared memory or of a kernel's
// arguments. The caller moves the data. It returns the bytes, or null once the launch has failed.
unsigned char* touch(Warp& warp, unsigned lane, SiteId site, std::uint64_t address,
                     std::size_t bytes, Operation operation, Manner manner = Manner::kPlain);

}  // namespace emulator
