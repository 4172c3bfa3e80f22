#include "workbook/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cctype>
#include <climits>
#include <cstdio>

#include "parse.h"
#include "run.h"
#include "workbook/errors.h"

namespace workbook {

struct CommandLine::State {
  std::string chapter;
  CLI::App app;
  Options options;
  std::vector<RungInfo> rungs;
  bool list = false;
  const bool* needs_no_gpu = nullptr;

  // `read` gets the option's first name, for its messages, and the value as typed.
  void add(const std::string& names, const std::string& kind, const std::string& help,
           const std::function<void(const std::string&, const std::string&)>& read) {
    const std::string name = names.substr(0, names.find(','));
    const auto on_value = [=](const CLI::results_t& values) {
      read(name, values.back());
      return true;
    };
    app.add_option(names, on_value, help)->type_name(kind);
  }

  template <typename Count>
  void add_count(const std::string& names, Count& value, const std::string& help,
                 std::uint64_t least, std::uint64_t most) {
    add(names, "N", help, [=, &value](const std::string& name, const std::string& text) {
      value = static_cast<Count>(parse_count(name, text, least, most));
    });
  }
};

namespace {

// NVIDIA's samples spell "--benchmark" as "-benchmark". CLI11 wants the arguments last first.
std::vector<std::string> arguments_for_cli11(int argc, char** argv) {
  std::vector<std::string> arguments;
  for (int i = argc - 1; i > 0; --i) {
    const std::string word = argv[i];
    const bool one_dash = word.size() > 1 && word[0] == '-' && word != "-h" &&
                          std::isalpha(static_cast<unsigned char>(word[1])) != 0;
    arguments.push_back(one_dash ? "-" + word : word);
  }
  return arguments;
}

void print_list(const std::vector<RungInfo>& rungs) {
  std::size_t width = 0;
  for (const RungInfo& rung : rungs) width = std::max(width, rung.name.size());
  for (const RungInfo& rung : rungs) {
    std::printf("%-*s  %s\n", static_cast<int>(width), rung.name.c_str(), rung.idea.c_str());
  }
}

}  // namespace

CommandLine::CommandLine(const std::string& chapter, const std::string& summary)
    : state_(std::make_unique<State>()) {
  state_->chapter = chapter;
  state_->app.name(chapter)->description(summary);
  state_->app.option_defaults()->ignore_case()->take_last();

  Options& options = state_->options;
  state_->add_count("--seed", options.seed, "Seed of the random inputs (default 1)", 0, UINT64_MAX);
  state_->add_count("--repeat", options.repeat, "Timed runs of each kernel on a GPU", 1, 10000);
  state_->add_count("--device", options.device, "The GPU to use (default 0)", 0, INT_MAX);
  add_text("--json", options.json, "Also write the results to this JSON file");
  add_flag("--bench", options.bench, "Measure at full size; needs a GPU");
  add_flag("--estimate", options.estimate, "Estimate the times at full size; needs the emulator");
  add_flag("--whole", options.whole, "With --estimate, run even the largest launches whole");
  add_flag("--brief", options.brief, "Show the main results alone");
}

CommandLine::~CommandLine() = default;

void CommandLine::add_kernel(const RungInfo& rung) {
  State& state = *state_;
  if (state.rungs.empty()) {
    add_flag("--list", state.list, "List the kernels");
    state.add("--kernel", "NAME", "Run this kernel alone",
              [&state](const std::string& name, const std::string& text) {
                std::vector<std::string> choices;
                choices.reserve(state.rungs.size());
                for (const RungInfo& known : state.rungs) choices.push_back(known.name);
                state.options.kernel = parse_choice(name, text, choices);
              });
    add_text("--picture", state.options.picture,
             "Draw that kernel's lanes, sectors and banks into this SVG file; needs the emulator");
  }
  // Two ladders may share a rung, one for each precision.
  const auto same_name = [&](const RungInfo& known) { return known.name == rung.name; };
  if (std::none_of(state.rungs.begin(), state.rungs.end(), same_name)) state.rungs.push_back(rung);
}

void CommandLine::add_size(const std::string& help, std::size_t axes, const std::string& names) {
  state_->add(names, "SIZE", help, [this, axes](const std::string& name, const std::string& text) {
    state_->options.size = parse_size(name, text, axes);
  });
}

void CommandLine::add_flag(const std::string& names, bool& value, const std::string& help) {
  state_->app.add_flag(names, value, help);
}

void CommandLine::add_count(const std::string& names, std::size_t& value, const std::string& help,
                            std::size_t least, std::size_t most) {
  state_->add_count(names, value, help, least, most);
}

void CommandLine::add_number(const std::string& names, double& value, const std::string& help) {
  state_->add(names, "NUMBER", help, [&value](const std::string& name, const std::string& text) {
    value = parse_number(name, text);
  });
}

void CommandLine::add_text(const std::string& names, std::string& value, const std::string& help) {
  state_->add(names, "TEXT", help, [&value](const std::string& name, const std::string& text) {
    if (text.empty()) throw UsageError(name + " needs a value");
    value = text;
  });
}

void CommandLine::add_choice(const std::string& names, std::string& value,
                             const std::vector<std::string>& choices, const std::string& help) {
  std::string kind;
  for (const std::string& choice : choices) kind += (kind.empty() ? "" : "|") + choice;
  state_->add(names, kind, help,
              [&value, choices](const std::string& name, const std::string& text) {
                value = parse_choice(name, text, choices);
              });
}

void CommandLine::remove(const std::string& name) {
  state_->app.remove_option(state_->app.get_option(name));
}

void CommandLine::needs_no_gpu_if(const bool& flag) { state_->needs_no_gpu = &flag; }

bool CommandLine::given(const std::string& name) const { return state_->app.count(name) > 0; }

bool CommandLine::parse(int argc, char** argv) {
  try {
    state_->app.parse(arguments_for_cli11(argc, argv));
  } catch (const CLI::CallForHelp&) {
    std::fputs(state_->app.help().c_str(), stdout);
    return false;
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + " (--help lists the options)");
  }
  state_->options.bench |= state_->options.estimate;
  if (state_->list) print_list(state_->rungs);
  return !state_->list;
}

int CommandLine::run(int argc, char** argv, const Experiment& experiment) {
  return exit_status_of(state_->chapter, [&] {
    if (!parse(argc, argv)) return 0;
    const bool needs_gpu = state_->needs_no_gpu == nullptr || !*state_->needs_no_gpu;
    return run_experiment(state_->chapter, state_->options, needs_gpu, experiment);
  });
}

}  // namespace workbook
