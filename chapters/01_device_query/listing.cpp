// The labels, spelling and columns are those of NVIDIA's deviceQuery sample, so that a listing can
// be laid beside one from a forum, and scripts that read the sample's output can read ours.
#include "device_query.h"
#include "workbook/text.h"

namespace device_query {
namespace {

using std::to_string;
using workbook::fixed;

std::string line(const std::string& label, const std::string& value) {
  constexpr std::size_t label_width = 47;
  const std::size_t gap = label.size() < label_width ? label_width - label.size() : 1;
  return "  " + label + std::string(gap, ' ') + value + "\n";
}

std::string version(int number) {
  return to_string(number / 1000) + "." + to_string(number % 1000 / 10);
}

std::string bytes(std::size_t count) { return to_string(count) + " bytes"; }

std::string yes_or_no(int flag) { return flag != 0 ? "Yes" : "No"; }

std::string three_places(int number) {
  return (number < 10 ? "00" : number < 100 ? "0" : "") + to_string(number);
}

std::string sizes(const int* values, int count) {
  std::string text = "(" + to_string(values[0]);
  for (int axis = 1; axis < count; ++axis) text += ", " + to_string(values[axis]);
  return text + ")";
}

std::string cores_line(const cudaDeviceProp& properties) {
  const int multiprocessors = properties.multiProcessorCount;
  std::string each = "unknown";
  std::string all = "unknown";
  if (const auto architecture = architecture_of(properties.major, properties.minor)) {
    each = three_places(architecture->cores_per_multiprocessor);
    all = to_string(multiprocessors * architecture->cores_per_multiprocessor);
  }
  return line(
      "(" + three_places(multiprocessors) + ") Multiprocessors, (" + each + ") CUDA Cores/MP:",
      all + " CUDA Cores");
}

std::string hardware_lines(const Device& device) {
  const cudaDeviceProp& properties = device.properties;
  const Card card = card_of(device);
  std::string text;
  text += line("CUDA Driver Version / Runtime Version",
               version(device.driver_version) + " / " + version(device.runtime_version));
  text += line("CUDA Capability Major/Minor version number:",
               to_string(card.major) + "." + to_string(card.minor));
  text += line("Total amount of global memory:",
               fixed(card.memory_mib, 0) + " MBytes (" + bytes(properties.totalGlobalMem) + ")");
  text += cores_line(properties);
  text += line("GPU Max Clock rate:",
               fixed(card.clock_mhz, 0) + " MHz (" + fixed(card.clock_mhz / 1000, 2) + " GHz)");
  text += line("Memory Clock rate:", fixed(card.memory_clock_mhz, 0) + " Mhz");
  text += line("Memory Bus Width:", to_string(card.bus_bits) + "-bit");
  text += line("L2 Cache Size:", bytes(properties.l2CacheSize));
  return text;
}

std::string limit_lines(const cudaDeviceProp& properties) {
  std::string text;
  text += line("Maximum Texture Dimension Size (x,y,z)",
               "1D=" + sizes(&properties.maxTexture1D, 1) + ", 2D=" +
                   sizes(properties.maxTexture2D, 2) + ", 3D=" + sizes(properties.maxTexture3D, 3));
  text += line("Maximum Layered 1D Texture Size, (num) layers",
               "1D=" + sizes(properties.maxTexture1DLayered, 1) + ", " +
                   to_string(properties.maxTexture1DLayered[1]) + " layers");
  text += line("Maximum Layered 2D Texture Size, (num) layers",
               "2D=" + sizes(properties.maxTexture2DLayered, 2) + ", " +
                   to_string(properties.maxTexture2DLayered[2]) + " layers");
  text += line("Total amount of constant memory:", bytes(properties.totalConstMem));
  text += line("Total amount of shared memory per block:", bytes(properties.sharedMemPerBlock));
  text +=
      line("Total shared memory per multiprocessor:", bytes(properties.sharedMemPerMultiprocessor));
  text +=
      line("Total number of registers available per block:", to_string(properties.regsPerBlock));
  text += line("Warp size:", to_string(properties.warpSize));
  text += line("Maximum number of threads per multiprocessor:",
               to_string(properties.maxThreadsPerMultiProcessor));
  text += line("Maximum number of threads per block:", to_string(properties.maxThreadsPerBlock));
  text += "  Max dimension size of a thread block (x,y,z): " + sizes(properties.maxThreadsDim, 3) +
          "\n";
  text +=
      "  Max dimension size of a grid size    (x,y,z): " + sizes(properties.maxGridSize, 3) + "\n";
  text += line("Maximum memory pitch:", bytes(properties.memPitch));
  text += line("Texture alignment:", bytes(properties.textureAlignment));
  return text;
}

const char* compute_mode_text(int mode) {
  switch (mode) {
    case cudaComputeModeDefault:
      return "Default (multiple host threads can use ::cudaSetDevice() with device simultaneously)";
    case cudaComputeModeExclusive:
      return "Exclusive (one host thread at a time may use the device)";
    case cudaComputeModeProhibited:
      return "Prohibited (no program may use the device)";
    case cudaComputeModeExclusiveProcess:
      return "Exclusive Process (one program at a time may use the device)";
    default:
      return "unknown";
  }
}

std::string feature_lines(const Device& device) {
  const cudaDeviceProp& properties = device.properties;
  std::string text;
  text += line("Concurrent copy and kernel execution:",
               yes_or_no(properties.asyncEngineCount) + " with " +
                   to_string(properties.asyncEngineCount) + " copy engine(s)");
  text += line("Run time limit on kernels:", yes_or_no(device.has_time_limit));
  text += line("Integrated GPU sharing Host Memory:", yes_or_no(properties.integrated));
  text += line("Support host page-locked memory mapping:", yes_or_no(properties.canMapHostMemory));
  text += line("Alignment requirement for Surfaces:", yes_or_no(properties.surfaceAlignment != 0));
  text += line("Device has ECC support:", properties.ECCEnabled != 0 ? "Enabled" : "Disabled");
  text +=
      line("Device supports Unified Addressing (UVA):", yes_or_no(properties.unifiedAddressing));
  text += line("Device supports Managed Memory:", yes_or_no(properties.managedMemory));
  text +=
      line("Device supports Compute Preemption:", yes_or_no(properties.computePreemptionSupported));
  text += line("Supports Cooperative Kernel Launch:", yes_or_no(properties.cooperativeLaunch));
  text += line("Device PCI Domain ID / Bus ID / location ID:",
               to_string(properties.pciDomainID) + " / " + to_string(properties.pciBusID) + " / " +
                   to_string(properties.pciDeviceID));
  return text + "  Compute Mode:\n     < " + compute_mode_text(device.compute_mode) + " >\n";
}

}  // namespace

std::string listing(int index, const Device& device) {
  return "Device " + to_string(index) + ": \"" + device.properties.name + "\"\n" +
         hardware_lines(device) + limit_lines(device.properties) + feature_lines(device);
}

std::string closing_line(const Device& device, int device_count) {
  return "deviceQuery, CUDA Driver = CUDART, CUDA Driver Version = " +
         version(device.driver_version) +
         ", CUDA Runtime Version = " + version(device.runtime_version) +
         ", NumDevs = " + to_string(device_count);
}

}  // namespace device_query
