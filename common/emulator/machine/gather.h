// Moves a request's values between its rows and memory, one lane at a time.
#pragma once

#include "machine/access.h"

namespace emulator {

// Each lane's bytes lie at its signed offset from `data`.
void gather(const Request& request, const unsigned char* data, const Row& offsets, Lanes lanes);
void scatter(const Request& request, unsigned char* data, const Row& offsets, Lanes lanes);

// The same where all 32 lanes' bytes lie side by side.
void gather_neighbours(const Request& request, const unsigned char* data);
void scatter_neighbours(const Request& request, unsigned char* data);

// The same for one lane.
void to_values(const Request& request, unsigned lane, const unsigned char* bytes);
void from_values(const Request& request, unsigned lane, unsigned char* bytes);

}  // namespace emulator
