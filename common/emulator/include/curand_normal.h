// The emulator keeps all of the device API of cuRAND in one header.
#pragma once

#include "curand_kernel.h"
