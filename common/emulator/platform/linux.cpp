#include <link.h>
#include <sched.h>
#include <unistd.h>

#include <climits>

#include "platform/platform.h"
#include "platform/symbolizer.h"

namespace emulator::platform {

// A cluster's scheduler or `taskset` may give the program fewer cores than the computer has.
unsigned usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return static_cast<unsigned>(CPU_COUNT(&cores));
}

std::vector<std::vector<Place>> source_lines(const std::vector<Address>& addresses) {
  Address load_bias = 0;
  const auto first_module = [](dl_phdr_info* program, std::size_t /*size*/, void* result) {
    *static_cast<Address*>(result) = program->dlpi_addr;
    return 1;
  };
  dl_iterate_phdr(first_module, &load_bias);
  // Under QEMU, as in many a container on a Mac, only the program itself can follow this link.
  char program[PATH_MAX] = {};
  if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) program[0] = 0;
  return run_addr2line(program, load_bias, addresses);
}

}  // namespace emulator::platform
