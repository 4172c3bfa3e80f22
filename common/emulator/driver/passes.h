// What the driver changes between Clang's front end and its back end.
#pragma once

#include <functional>

#include "ir.h"

namespace emulator::driver {

// built_ins.cpp: threadIdx and its kin become reads of the special registers.
void read_built_in_variables(Module& device);
// Returns the PTX directive of each kernel that has __cluster_dims__, by the kernel's name.
std::map<std::string, std::string> cluster_directives(const Module& device);
void add_directives(std::string& ptx, const std::map<std::string, std::string>& directives);

// copies.cpp: the back end would cut a struct's copy into pieces of its own choosing.
void keep_copies_whole(Module& device);
void vectorize_copies(Module& device);

// returns.cpp: threads that return may leave the others at a barrier. `files` are the program's
// own.
void mark_early_returns(Module& device, const Words& files, Sources& sources);

// marks.cpp: the first is for checked code, and the second for optimized code.
void check_divisors(Module& device);
void drop_library_lines(Module& device, const std::function<bool(const std::string&)>& is_library);

// refusals.cpp: Clang allows what nvcc does not. Each throws a Refusal.
void refuse_constexpr_host_calls(const Module& device, Sources& sources);
void refuse_undefined_functions(const Module& device);
void refuse_too_much_shared_memory(const Module& device, const std::string& ptx);

// relocation.cpp: with -rdc, device code uses that of other files.
struct DeviceSymbols {
  Words defined, shared, needed;  // a template's instances are `shared`: many files may have them
};
DeviceSymbols symbols_of(const Module& device);
void link_through_host(Module& host, const DeviceSymbols& symbols);

// host.cpp
constexpr const char* kPtxPlaceholder = "the PTX goes here";
void embed_ptx(Module& host, const std::string& ptx);
void hook_host_memory(Module& host);
// For MinGW, whose linker complains that GCC's copies have other sizes. Its types compare by name.
void keep_own_constants(Module& host);

}  // namespace emulator::driver
