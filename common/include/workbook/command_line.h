/// @file
/// A chapter's `main`: options in, exit status out.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "workbook/ladder.h"
#include "workbook/options.h"
#include "workbook/report.h"

namespace workbook {

/// Reads the options, starts the device, runs the experiment and prints the last line.
///
/// It begins with `--help`, `--seed`, `--repeat`, `--device`, `--json`, `--bench` and `--brief`.
/// Like NVIDIA's samples, it takes a long option with one dash or two, in either letter case.
/// Where `names` is asked for, it may list several: "--size,--numbodies".
class CommandLine {
 public:
  /// `chapter` is the folder's name, and `summary` the first line of `--help`.
  CommandLine(const std::string& chapter, const std::string& summary);
  ~CommandLine();

  /// Adds `--list`, `--kernel` and `--picture` for these rungs. Call it once for each ladder.
  template <typename Rungs>
  void add_kernels(const Rungs& rungs) {
    for (const RungInfo& rung : rungs) add_kernel(rung);
  }

  /// The same for one rung.
  void add_kernel(const RungInfo& rung);

  /// Adds `--size`: one number of at least 1, or `axes` of them joined by x.
  void add_size(const std::string& help, std::size_t axes = 1, const std::string& names = "--size");

  /// Adds an option without a value.
  void add_flag(const std::string& names, bool& value, const std::string& help);

  /// Adds an option that takes a whole number from `least` to `most`.
  void add_count(const std::string& names, std::size_t& value, const std::string& help,
                 std::size_t least = 0, std::size_t most = SIZE_MAX);

  /// Adds an option that takes a finite number.
  void add_number(const std::string& names, double& value, const std::string& help);

  /// Adds an option that takes any text, such as a path.
  void add_text(const std::string& names, std::string& value, const std::string& help);

  /// Adds an option that takes one of `choices`, in either letter case.
  void add_choice(const std::string& names, std::string& value,
                  const std::vector<std::string>& choices, const std::string& help);

  /// Drops a shared option that does not apply, or that the chapter defines in its own way.
  void remove(const std::string& name);

  /// If `flag` is set once the options are read, the run needs no GPU and starts none.
  void needs_no_gpu_if(const bool& flag);

  /// Whether the user gave this option. Ask from inside the experiment.
  bool given(const std::string& name) const;

  /// Runs `experiment` and returns the exit status: 0 verified; 1 a wrong result, a CUDA error or
  /// a finding; 2 bad usage or input; 3 no usable GPU.
  int run(int argc, char** argv, const std::function<void(const Options&, Report&)>& experiment);

 private:
  struct State;  // hides CLI11, which takes seconds to compile

  /// Returns false if the user only wanted `--help` or `--list`.
  bool parse(int argc, char** argv);

  std::unique_ptr<State> state_;
};

}  // namespace workbook
