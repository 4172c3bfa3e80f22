#include "workbook/check.h"

#include <string>

#include "workbook/backend.h"
#include "workbook/errors.h"

namespace workbook {
namespace {

// The errors whose own text does not tell a learner what to do.
const char* advice(cudaError_t status) {
  switch (status) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return "\nThis program was not built for this GPU. Build it again on this machine, or set "
             "CMAKE_CUDA_ARCHITECTURES to the card's compute capability.";
    case cudaErrorLaunchTimeout:
      return "\nThe display's watchdog stopped a kernel that ran too long. Try a smaller --size.";
    case cudaErrorIllegalAddress:
    case cudaErrorMisalignedAddress:
      if (on_emulator()) return "";  // its finding has said more already
      return "\nThe fault is in a kernel launched earlier. The emulator names its line: run again "
             "with --backend emulator.";
    default:
      return "";
  }
}

}  // namespace

void check_cuda(cudaError_t status, const char* call, const char* file, int line) {
  if (status == cudaSuccess) return;
  throw CudaError(status, std::string(file) + ":" + std::to_string(line) + ": " + call +
                              " returned " + cudaGetErrorName(status) + ": " +
                              cudaGetErrorString(status) + advice(status));
}

}  // namespace workbook
