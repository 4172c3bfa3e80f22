// The emulator keeps what CUDA has here in its main header.
#pragma once

#include "cuda_runtime.h"
