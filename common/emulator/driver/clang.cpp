#include "clang.h"

namespace emulator::driver {
namespace {

// The oldest that has all which Clang itself must emit. Newer instructions come as inline PTX.
constexpr const char* kGpu = "sm_80";
constexpr const char* kPtxVersion = "+ptx70";

// Clang's own command line refuses sanitizers for a GPU and for Windows. Its compiler does not.
void add_inner(Words& command, std::initializer_list<std::string_view> options) {
  for (const std::string_view option : options) append(command, {"-Xclang", option});
}

void add_warnings(Words& command, const Options& options) {
  append(command,
         {"-Wuninitialized", "-Wunused-value", "-Wmisleading-indentation", "-Wsizeof-pointer-div",
          "-Wtautological-unsigned-zero-compare", "-Wno-unknown-warning-option",
          "-Wno-unknown-pragmas", "-Wno-unknown-cuda-version", "-Wno-pass-failed",
          "-Wno-unused-command-line-argument", "-Wno-cuda-compat", "-Wno-vla-cxx-extension",
          "-Wno-implicit-const-int-float-conversion"});
  for (const std::string& option : options.host) {
    if (starts_with(option, "-W") && !starts_with(option, "-Werror") && !contains(option, ",")) {
      command.push_back(option);
    }
  }
  // nvcc refuses these.
  append(command,
         {"-Werror=unicode-whitespace", "-Werror=unicode-zero-width", "-Werror=unicode-homoglyph"});
  // nvcc lets these pass.
  append(command, {"-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal",
                   "-Wno-dynamic-exception-spec", "-Wno-error=non-pod-varargs",
                   "-Wno-writable-strings", "-Wno-error=address-of-temporary",
                   "-Wno-invalid-constexpr", "-Wno-missing-template-arg-list-after-template-kw"});
  append(command, options.warnings);
}

void add_host_options(Words& command, const Toolchain& tools, const Options& options) {
  append(command, {"--cuda-host-only", options.debugs_host ? "-g" : "-gline-tables-only",
                   "-fno-optimize-sibling-calls", "-fno-omit-frame-pointer"});
  command.push_back(tools.is_msvc ? "-gcodeview" : "-gdwarf-4");
  if (!tools.is_windows) command.push_back("-fPIC");
  append(command, lenient_options());
  if (options.modules == Modules::kOptimized) {
    append(command, {"-O2", "-Xclang", "-disable-llvm-passes"});
    return;
  }
  command.push_back("-O0");
  if (options.host_level != "0") add_inner(command, {"-disable-O0-optnone"});
  add_inner(command, {"-fsanitize=thread,array-bounds", "-fsanitize-recover=array-bounds"});
  for (const char* option : {"-tsan-instrument-func-entry-exit=0", "-tsan-instrument-atomics=0",
                             "-tsan-handle-cxx-exceptions=0", "-tsan-instrument-read-before-write",
                             "-tsan-distinguish-volatile"}) {
    append(command, {"-mllvm", option});
  }
}

void add_device_options(Words& command, const Options& options, Side side) {
  append(command, {"--cuda-device-only", "-fno-discard-value-names", "-w", "-fno-strict-aliasing"});
  add_inner(command, {"-target-feature", kPtxVersion});
  command.push_back(options.contracts ? "-ffp-contract=fast" : "-ffp-contract=off");
  if (options.flushes_subnormals) command.push_back("-fgpu-flush-denormals-to-zero");
  if (side == Side::kOptimized) {
    append(command, {"-O3", "-gline-tables-only", "-Xclang", "-disable-llvm-passes"});
    return;
  }
  // An optimizer deletes mistakes. A variable that nothing has set holds a pattern that shows.
  append(command, {"-O0", "-ftrivial-auto-var-init=pattern"});
  add_inner(command, {"-fsanitize=array-bounds", "-fsanitize-recover=array-bounds"});
  if (options.debugs_device) {
    append(command, {"-g", "--cuda-noopt-device-debug"});
  } else {
    append(command, {"-gline-tables-only", "-Xclang", "-disable-O0-optnone"});
  }
}

}  // namespace

Words preprocessor_options(const Toolchain& tools, const Options& options) {
  Words words = options.preprocessor;
  append(words, {"-isystem", tools.include});
  return words;
}

Words lenient_options() { return {"-fwrapv", "-fno-strict-aliasing"}; }

Words dependency_options(const Options& options, const std::string& object) {
  if (!options.writes_dependencies && options.goal != Goal::kDependencies) return {};
  Words words = {options.lists_system_headers ? "-M" : "-MM"};
  if (options.writes_dependencies) {
    const std::string beside = object.substr(0, object.size() - extension_of(object).size()) + ".d";
    words[0] += "D";
    append(words, {"-MF", options.dependency_file.empty() ? beside : options.dependency_file});
  } else if (!options.dependency_file.empty()) {
    append(words, {"-MF", options.dependency_file});
  }
  if (!options.dependency_target.empty()) {
    append(words, {"-MT", options.dependency_target});
  } else if (options.writes_dependencies) {
    append(words, {"-MQ", object});
  }
  if (options.adds_phony_targets) words.push_back("-MP");
  return words;
}

Words front_end(const Toolchain& tools, const Options& options, Side side) {
  Words command = tools.clang;
  // Clang is sent to look for a toolkit where there is none, so that it takes nothing from one.
  append(command, {"-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-path=" + tools.include,
                   std::string("--cuda-gpu-arch=") + kGpu, "-std=gnu" + options.standard.substr(1),
                   "-D__CUDACC__"});
  add_inner(command, {"-target-sdk-version=11.0", "-fcuda-allow-variadic-functions"});
  // With C++20's modules on, Clang takes the host's and the device's `operator new` in a
  // precompiled header for two definitions of one function. nvcc has no modules either.
  add_inner(command, {"-fno-cxx-modules"});
  if (options.is_relocatable) command.push_back("-D__CUDACC_RDC__");
  if (options.relaxes_constexpr) command.push_back("-D__CUDACC_RELAXED_CONSTEXPR__");
  if (options.has_extended_lambdas) command.push_back("-D__CUDACC_EXTENDED_LAMBDA__");
  if (options.has_fast_math) command.push_back("-D__USE_FAST_MATH__");
  if (options.debugs_device) command.push_back("-D__CUDACC_DEBUG__");
  if (options.uses_openmp)
    append(command, side == Side::kHost ? Words{"-fopenmp=libomp"} : Words{"-D_OPENMP=201511"});
  add_warnings(command, options);
  if (side == Side::kHost) {
    add_host_options(command, tools, options);
  } else {
    add_device_options(command, options, side);
  }
  append(command, preprocessor_options(tools, options));
  append(command, {"-isystem", tools.include + "/emulator/openmp"});
  for (const std::string& folder : tools.system_includes) append(command, {"-isystem", folder});
  return command;
}

Words back_end(const Job& job, Side side, const std::string& input, const std::string& output) {
  const Options& options = job.options;
  Words command = job.tools.clang;
  if (side == Side::kHost) {
    const bool is_fast = options.modules == Modules::kOptimized;
    append(command, {"-c", "-w", "-Qunused-arguments",
                     is_fast                     ? "-O2"
                     : options.host_level == "0" ? "-O0"
                                                 : "-O1"});
    if (!job.tools.is_windows) command.push_back("-fPIC");
  } else {
    command.resize(job.tools.clang_words);
    append(command, {"-cc1", "-triple", "nvptx64-nvidia-cuda", "-target-cpu", kGpu,
                     "-target-feature", kPtxVersion, "-S", "-w",
                     options.contracts ? "-ffp-contract=fast" : "-ffp-contract=off"});
    if (side == Side::kOptimized) {
      // nvcc inlines far more than Clang, and what is passed to a call leaves the registers.
      append(command, {"-O3", "-funroll-loops", "-mllvm", "-inline-threshold=5000"});
    } else {
      // The back end alone keeps scalars in registers, and finds the address spaces.
      append(command, {options.debugs_device ? "-O0" : "-O2", "-disable-llvm-passes"});
    }
  }
  append(command, {"-x", "ir", input, "-o", output});
  return command;
}

}  // namespace emulator::driver
