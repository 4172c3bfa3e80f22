#include "workbook/profiler_range.h"

// NVTX is a set of headers that comes with the CUDA Toolkit; there is nothing to link.
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
namespace {
void nvtxRangePushA(const char* /*name*/) {}  // NOLINT: NVTX's name
void nvtxRangePop() {}                        // NOLINT: NVTX's name
}  // namespace
#endif

namespace workbook {

ProfilerRange::ProfilerRange(const char* name) { nvtxRangePushA(name); }

ProfilerRange::~ProfilerRange() { nvtxRangePop(); }

}  // namespace workbook
