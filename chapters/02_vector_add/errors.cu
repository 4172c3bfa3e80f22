// --demo: four real errors, made on purpose. No call that may fail is wrapped in CUDA_CHECK here,
// so that we can see what it returns and what happens next.
#include <cstdio>

#include "demos.h"
#include "workbook/backend.h"
#include "workbook/device_buffer.h"

namespace vector_add {

using workbook::Verdict;

__global__ void store_one_kernel(float* destination) { destination[threadIdx.x] = 1; }

static cudaError_t show(const char* call, cudaError_t status) {
  std::printf("  %-52s -> %s\n", call, cudaGetErrorName(status));
  return status;
}

static Verdict as_explained(bool happened) {
  return happened ? Verdict{} : Verdict{"CUDA did not answer as the explanation says"};
}

Verdict show_failed_allocation() {
  std::puts("1. A failed allocation");
  const workbook::ExpectedErrors on_purpose;
  float* pointer = nullptr;
  const std::size_t pebibyte = std::size_t{1} << 50;
  const cudaError_t call = show("cudaMalloc(&pointer, 1 PiB)", cudaMalloc(&pointer, pebibyte));
  const cudaError_t first = show("cudaGetLastError()", cudaGetLastError());
  const cudaError_t second = show("cudaGetLastError() again", cudaGetLastError());
  std::puts(
      "  Nothing is thrown and nothing is printed: the return value is the only sign. CUDA also\n"
      "  remembers the error until cudaGetLastError() collects it. The device is unharmed.\n");
  return as_explained(call == cudaErrorMemoryAllocation && first == call && second == cudaSuccess);
}

Verdict show_bad_launch() {
  std::puts("2. A bad launch");
  const workbook::ExpectedErrors on_purpose;
  workbook::DeviceBuffer<float> buffer(2048);
  store_one_kernel<<<1, 2048>>>(buffer.data());
  const cudaError_t launch =
      show("kernel<<<1, 2048>>>(...); cudaGetLastError()", cudaGetLastError());
  const cudaError_t wait = show("cudaDeviceSynchronize()", cudaDeviceSynchronize());
  std::puts(
      "  A block holds at most 1024 threads, so the kernel never ran. Waiting for it succeeds,\n"
      "  as there is nothing to wait for. Only cudaGetLastError() tells.\n");
  // CUDA 12 gives the first of these codes, and CUDA 13 the second.
  const bool refused = launch == cudaErrorInvalidConfiguration || launch == cudaErrorInvalidValue;
  return as_explained(refused && wait == cudaSuccess);
}

Verdict show_wrong_copy_direction() {
  std::puts("3. A copy in the wrong direction");
  const workbook::ExpectedErrors on_purpose;
  const std::vector<float> host = {1, 2, 3};
  workbook::DeviceBuffer<float> device(host.size());
  const cudaError_t call =
      show("cudaMemcpy(device, host, 12, cudaMemcpyDeviceToHost)",
           cudaMemcpy(device.data(), host.data(), device.bytes(), cudaMemcpyDeviceToHost));
  cudaGetLastError();  // collect it, or the next launch would get the blame
  std::puts(
      "  The pointers say \"upload\" and the last argument says \"download\". The destination "
      "comes\n"
      "  first. CUDA does not promise to notice this mistake, so do not count on an error.\n");
  return as_explained(call == cudaErrorInvalidValue || call == cudaSuccess);
}

Verdict show_sticky_fault() {
  std::puts("4. A fault inside a kernel");
  if (workbook::on_emulator() && !workbook::why_no_access_checks().empty()) {
    std::printf("  skipped: %s\n\n", workbook::why_no_access_checks().c_str());
    return {};
  }
  const workbook::ExpectedErrors on_purpose;
  float* pointer = nullptr;
  store_one_kernel<<<1, 1>>>(pointer);
  show("kernel<<<1, 1>>>(nullptr); cudaGetLastError()", cudaGetLastError());
  const cudaError_t wait = show("cudaDeviceSynchronize()", cudaDeviceSynchronize());
  show("cudaGetLastError()", cudaGetLastError());
  const cudaError_t later = show("cudaMalloc(&pointer, 4)", cudaMalloc(&pointer, sizeof(float)));
  std::puts(
      "  The launch itself was in order, and returned before the kernel ran. The fault turns up\n"
      "  in a later call, and it is sticky: collecting it does not clear it, and even an innocent\n"
      "  cudaMalloc now fails. Look for the cause in the last kernel, and start the program "
      "anew.\n");
  return as_explained(wait == cudaErrorIllegalAddress && later == wait);
}

}  // namespace vector_add
