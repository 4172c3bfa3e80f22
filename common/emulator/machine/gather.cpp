// This file is hot.
#include "machine/gather.h"

namespace emulator {

void gather(const Request& request, const unsigned char* data, const Row& offsets, Lanes lanes) {
  with_size(request.bytes,
            [&](auto bytes) { gather<bytes()>(request.values, data, offsets, lanes); });
}

void scatter(const Request& request, unsigned char* data, const Row& offsets, Lanes lanes) {
  with_size(request.bytes,
            [&](auto bytes) { scatter<bytes()>(request.values, data, offsets, lanes); });
}

void gather_neighbours(const Request& request, const unsigned char* data) {
  with_size(request.bytes,
            [&](auto bytes) { Neighbours<bytes(), kWarpSize>::gather(request.values, 0, data); });
}

void scatter_neighbours(const Request& request, unsigned char* data) {
  with_size(request.bytes,
            [&](auto bytes) { Neighbours<bytes(), kWarpSize>::scatter(request.values, 0, data); });
}

void to_values(const Request& request, unsigned lane, const unsigned char* bytes) {
  gather(request, bytes, kNoOffsets, 1U << lane);
}

void from_values(const Request& request, unsigned lane, unsigned char* bytes) {
  scatter(request, bytes, kNoOffsets, 1U << lane);
}

}  // namespace emulator
