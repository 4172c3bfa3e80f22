// Clang's command lines. Each side of a .cu file goes from source to LLVM's text form, through the
// driver's passes, and from there to PTX or to an object.
#pragma once

#include "compile.h"

namespace emulator::driver {

enum class Side { kHost, kChecked, kOptimized };

// With the options of that side, but no prelude, input or output.
Words front_end(const Toolchain& tools, const Options& options, Side side);
Words back_end(const Job& job, Side side, const std::string& input, const std::string& output);

// The folders and macros that a .cpp file needs too.
Words preprocessor_options(const Toolchain& tools, const Options& options);
// Programs let an int overflow or read a float as an int, and get away with it under nvcc. With
// these options they still do when another optimizer sees their host code, or --fast turns one on.
Words lenient_options();
// For the rule that tells make what `object` depends on, if one was asked for.
Words dependency_options(const Options& options, const std::string& object);

}  // namespace emulator::driver
