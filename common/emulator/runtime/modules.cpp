#include "runtime/modules.h"

#include <cstring>
#include <deque>
#include <map>

#include "platform/names.h"
#include "platform/singleton.h"
#include "platform/text.h"
#include "report/findings.h"
#include "runtime/api.h"

namespace emulator {
namespace {

// The headers mark a __managed__ variable with this alignment.
constexpr std::size_t kManagedAlignment = 2048;

// What the object files have registered. A binary is the PTX of one .cu file.
struct Registered {
  std::size_t binary;
  const char* symbol;
};
struct Registry {
  std::deque<std::string_view> binaries;
  std::map<const void*, Registered> kernels;
  std::map<Address, Registered> variables;  // by the host's variable of that name

  DeviceState device;
};

struct Binary {
  Module* checked = nullptr;
  Module* optimized = nullptr;

  Module& main() const { return checked != nullptr ? *checked : *optimized; }
};

// As in CUDA, each device loads the program for itself, and so has its own variables.
struct Loaded {
  Linker linker;
  std::deque<Binary> binaries;
  std::map<const void*, Kernel> kernels;
  std::size_t managed_variables = 0;
};
struct Devices {
  Loaded all[kMostDevices];
  std::vector<Address> managed_variables;  // which all devices share
};

// The driver puts a line before each module.
constexpr std::string_view kCheckedHeading = "// emulator: checked";
constexpr std::string_view kOptimizedHeading = "// emulator: optimized";

Module* add_module(Linker& linker, std::string_view text, std::string_view heading) {
  const std::size_t begin = text.find(heading);
  if (begin == std::string_view::npos) return nullptr;
  text.remove_prefix(begin + heading.size());
  return &linker.add(text.substr(0, text.find("\n// emulator: ")), heading == kOptimizedHeading);
}

Symbol* find_variable_in(Loaded& loaded, Address host) {
  const Registered& variable = the<Registry>().variables.at(host);
  Symbol* symbol = loaded.linker.find(loaded.binaries[variable.binary].main(), variable.symbol);
  return symbol != nullptr && symbol->variable != nullptr ? symbol : nullptr;
}

// It first catches up with what has been registered.
Loaded& loaded_on(int device) {
  Loaded& loaded = the<Devices>().all[device];
  while (loaded.binaries.size() < the<Registry>().binaries.size()) {
    const std::string_view text = the<Registry>().binaries[loaded.binaries.size()];
    const Binary& binary =
        loaded.binaries.emplace_back(Binary{add_module(loaded.linker, text, kCheckedHeading),
                                            add_module(loaded.linker, text, kOptimizedHeading)});
    if (binary.optimized != nullptr) binary.optimized->checked_twin = binary.checked;
  }
  const std::vector<Address>& managed = the<Devices>().managed_variables;
  while (loaded.managed_variables < managed.size()) {
    const Address host = managed[loaded.managed_variables++];
    find_variable_in(loaded, host)->address = host;
  }
  return loaded;
}

void report_faulty_ptx(const ptx::SyntaxError& error) {
  report({"unsupported", text("the emulator cannot read this file's PTX: ", error.what()),
          current_origin(),
          "Look for an asm statement whose braces or declarations are not complete."});
}

std::unique_ptr<Program> load(Linker& linker, Module* module, std::string_view name) {
  if (module == nullptr) return nullptr;
  const Symbol* symbol = linker.find(*module, name);
  if (symbol == nullptr || symbol->function == nullptr) return nullptr;
  return std::make_unique<Program>(linker, *symbol);
}

void add_variable(Span host, const Registered& registered) {
  the<Registry>().variables.emplace(host.begin, registered);
  Region& region = adopt(Space::kStandIn, host, {});
  region.name = source_name(registered.symbol);
  host_variables = host_variables.joined(host);
  Loaded& first = loaded_on(0);
  Symbol* symbol = find_variable_in(first, host.begin);
  if (symbol == nullptr) return;
  if (symbol->variable->alignment != kManagedAlignment) {
    region.variable = region_containing(first.linker.address_of(*symbol));
    return;
  }
  region.space = Space::kManaged;
  first.linker.bind(*symbol, host.begin);
  the<Devices>().managed_variables.push_back(host.begin);
}

}  // namespace

Kernel* find_kernel(const void* function, int device) {
  Loaded& loaded = loaded_on(device);
  if (const auto named = the<Registry>().kernels.find(function);
      named != the<Registry>().kernels.end()) {
    const Binary& binary = loaded.binaries[named->second.binary];
    loaded.kernels.try_emplace(function,
                               Kernel{binary.checked, binary.optimized, named->second.symbol});
  }
  const auto found = loaded.kernels.find(function);
  if (found == loaded.kernels.end()) return nullptr;
  Kernel& kernel = found->second;
  if (kernel.checked_program || kernel.optimized_program) return &kernel;
  try {
    kernel.checked_program = load(loaded.linker, kernel.checked, kernel.symbol);
    kernel.optimized_program = load(loaded.linker, kernel.optimized, kernel.symbol);
  } catch (const ptx::SyntaxError& error) {
    report_faulty_ptx(error);
  }
  return kernel.checked_program || kernel.optimized_program ? &kernel : nullptr;
}

const void* handle_of_kernel(const Symbol& symbol, int device) {
  Loaded& loaded = loaded_on(device);
  for (const Binary& binary : loaded.binaries) {
    if (binary.checked == symbol.module || binary.optimized == symbol.module)
      loaded.kernels.try_emplace(&symbol, Kernel{binary.checked, binary.optimized, symbol.name()});
  }
  return &symbol;
}

Region* find_variable(const void* symbol, int device) {
  const Address host = address_of(symbol);
  if (the<Registry>().variables.count(host) == 0) return nullptr;
  Region* region = region_containing(host);
  if (region->space != Space::kStandIn) return region;
  if (region->variable == nullptr) return nullptr;
  Loaded& loaded = loaded_on(device);
  Region* variable = region_containing(loaded.linker.address_of(*find_variable_in(loaded, host)));
  if (variable != nullptr) variable->device = device;
  return variable;
}

DeviceState& device_state() { return the<Registry>().device; }

void reset_modules(int device) {
  Registry& registry = the<Registry>();
  Loaded& loaded = loaded_on(device);
  loaded.linker.reset_variables();
  const std::uint64_t nanoseconds = registry.device.nanoseconds;
  registry.device = {};
  registry.device.nanoseconds = nanoseconds;
  for (auto& [function, kernel] : loaded.kernels) {
    kernel.dynamic_shared_limit.reset();
    kernel.carveout = -1;
    kernel.allows_large_clusters = false;
  }
}

}  // namespace emulator

using namespace emulator;

// Clang calls these from each object file, before its other globals are constructed.
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  detail::start();
  const RuntimeLock lock;
  const std::string_view text = static_cast<const char* const*>(wrapper)[1];
  the<Registry>().binaries.push_back(text);
  const Binary& binary = loaded_on(0).binaries.back();
  if (binary.checked == nullptr && binary.optimized == nullptr)
    give_up("an object file of this program was not built by the emulator's driver");
  if (binary.checked == nullptr) note_checks_off();
  // The handle is only passed back to the functions below, and is the binary's number from 1.
  return reinterpret_cast<void**>(bytes_at(the<Registry>().binaries.size()));
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}
void __cudaUnregisterFatBinary(void** /*handle*/) {}

int __cudaRegisterFunction(void** handle, const void* function, const char* /*name*/,
                           const char* symbol, int /*thread_limit*/, void* /*tid*/, void* /*bid*/,
                           void* /*block*/, void* /*grid*/, int* /*warp_size*/) {
  const RuntimeLock lock;
  the<Registry>().kernels.try_emplace(function, Registered{address_of(handle) - 1, symbol});
  return 0;
}

void __cudaRegisterVar(void** handle, void* host, const char* /*name*/, const char* symbol,
                       int is_extern, std::size_t bytes, int /*is_constant*/, int /*is_global*/) {
  const RuntimeLock lock;
  if (is_extern != 0 || region_containing(address_of(host)) != nullptr) return;
  try {
    add_variable({address_of(host), bytes}, {address_of(handle) - 1, symbol});
  } catch (const ptx::SyntaxError& error) {
    report_faulty_ptx(error);
  }
}

}  // extern "C"
