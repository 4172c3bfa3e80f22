/// @file
/// Finding and choosing a device.
#pragma once

#include <cuda_runtime.h>

#include <string>

namespace workbook {

/// Why no GPU can be used, and what to do about it. Empty if one can, and on the emulator.
std::string why_no_gpu();

/// Makes device `index` current and starts it. Throws NoGpuError if there is no usable GPU, and
/// UsageError if none has this number.
void select_device(int index);

/// The name of the current device.
std::string device_name();

/// One attribute of the current device, such as `cudaDevAttrL2CacheSize`.
int device_attribute(cudaDeviceAttr attribute);

}  // namespace workbook
