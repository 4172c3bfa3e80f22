#include "compile.h"

#include <cstdio>
#include <memory>
#include <set>

#include "clang.h"
#include "explanations.h"
#include "mends.h"
#include "passes.h"
#include "prelude.h"
#include "process.h"

namespace emulator::driver {
namespace {

// Terminals get colours, which would hide what the driver looks for in Clang's messages.
std::string without_colours(std::string text) {
  for (std::size_t at; (at = text.find("\x1b[")) != kNowhere;) {
    text.erase(at, text.find('m', at) - at + 1);
  }
  return text;
}

class Compilation {
 public:
  Compilation(const Job& job, std::string source, std::string output)
      : job_(job), source_(std::move(source)), output_(std::move(output)) {
    if (job.options.modules != Modules::kOptimized) device_sides_.push_back(Side::kChecked);
    if (job.options.modules != Modules::kChecked) device_sides_.push_back(Side::kOptimized);
  }

  void make_object() {
    const std::string ptx = read_all_sides();
    if (job_.options.goal == Goal::kPtx) return write_file(output_, ptx);
    Module module(read_file(file(Side::kHost, ".ll")));
    if (job_.options.modules != Modules::kOptimized) hook_host_memory(module);
    if (job_.tools.is_windows && !job_.tools.is_msvc) keep_own_constants(module);
    if (job_.options.is_relocatable) link_through_host(module, symbols_);
    embed_ptx(module, ptx);
    if (!run_back_end(Side::kHost, module, output_)) throw Refusal(messages(Side::kHost));
  }

  void preprocess() const {
    Words command = front_end(job_.tools, job_.options, Side::kHost);
    append(command, prelude_options(job_, job_.options, Side::kHost));
    append(command, dependency_options(job_.options, output_));
    append(command, {"-E", source_});
    if (!output_.empty()) append(command, {"-o", output_});
    job_.run(command);
  }

 private:
  // Runs the front ends side by side, and finishes the device's code. Returns its PTX.
  std::string read_all_sides() {
    std::fputs(warn_of_long_comments(source_).c_str(), stderr);
    mend_launches(source_);
    while (true) {
      const std::unique_ptr<Process> host = start_front_end(Side::kHost);
      std::string ptx, errors;
      try {
        ptx = device_code();
      } catch (const Refusal& refusal) {
        errors = refusal.what();
      }
      // The host side reads the device's code too, so its messages are mostly all that there are.
      errors = host->succeeded() ? errors : messages(Side::kHost);
      const Words files = files_read();
      const std::string foreign = explain_foreign_header(job_.tools, files);
      if (!foreign.empty()) throw Refusal(foreign);
      if (!is_nvcc_ && asks_for_nvcc(files)) {
        is_nvcc_ = true;
        continue;
      }
      if (host->succeeded() && !ptx.empty()) {
        for (const std::string& header : own_files(files)) {
          if (header != source_) warnings_ += warn_of_long_comments(header);
        }
        std::fputs((warnings_ + messages(Side::kHost)).c_str(), stderr);
        return ptx;
      }
      if (!mend_what_failed(files, without_colours(errors)))
        throw Refusal(explained(files, errors));
    }
  }

  std::string device_code() {
    std::vector<std::unique_ptr<Process>> front_ends;
    for (const Side side : device_sides_) front_ends.push_back(start_front_end(side));
    std::string ptx;
    for (std::size_t index = 0; index < device_sides_.size(); ++index) {
      const Side side = device_sides_[index];
      ptx += side == Side::kChecked ? "// emulator: checked\n" : "// emulator: optimized\n";
      ptx += ptx_of(side, *front_ends[index]);
    }
    return ptx;
  }

  std::string ptx_of(Side side, Process& front_end) {
    if (!front_end.succeeded()) throw Refusal(messages(side));
    Module module(read_file(file(side, ".ll")));
    if (!job_.options.relaxes_constexpr) refuse_constexpr_host_calls(module, sources_);
    if (!job_.options.is_relocatable) refuse_undefined_functions(module);
    const auto directives = cluster_directives(module);
    read_built_in_variables(module);
    if (job_.options.is_relocatable) symbols_ = symbols_of(module);
    if (side == Side::kChecked) {
      keep_copies_whole(module);
      mark_early_returns(module, own_files(files_read()), sources_);
      check_divisors(module);
    } else {
      vectorize_copies(module);
      drop_library_lines(module, [this](const std::string& path) {
        return is_library(path) || is_library(real_path(path));
      });
    }
    if (!run_back_end(side, module, file(side, ".ptx"))) {
      // Inline PTX may need a constant that is a parameter until its function is inlined.
      if (side == Side::kChecked && !inlines_ && contains(messages(side), "constraint")) {
        inlines_ = true;
        return ptx_of(side, *start_front_end(side));
      }
      throw Refusal(messages(side));
    }
    std::string ptx = read_file(file(side, ".ptx"));
    replace_all(ptx, "\r\n", "\n");
    refuse_too_much_shared_memory(module, ptx);
    add_directives(ptx, directives);
    return ptx;
  }

  std::unique_ptr<Process> start_front_end(Side side) const {
    Options options = job_.options;
    if (side == Side::kChecked && !inlines_)
      options.preprocessor.push_back("-D__EMULATOR_KEEP_CALLS");
    if (is_nvcc_) options.preprocessor.push_back("-D__NVCC__");
    Words command = front_end(job_.tools, options, side);
    append(command, prelude_options(job_, options, side));
    append(command, header_list_options(file(side, ".headers")));
    if (side == Side::kHost) {
      write_file(file(side, ".placeholder"), kPtxPlaceholder);
      append(command,
             {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", file(side, ".placeholder")});
      append(command, dependency_options(options, output_));
    }
    for (const auto& [original, copy] : mended_) {
      append(command, {"-Xclang", "-remap-file", "-Xclang", original + ";" + copy});
    }
    if (errors_go_to_terminal()) command.push_back("-fcolor-diagnostics");
    append(command, {"-S", "-emit-llvm", source_, "-o", file(side, ".ll")});
    job_.show(command);
    return std::make_unique<Process>(command, file(side, ".log"));
  }

  bool run_back_end(Side side, const Module& module, const std::string& output) const {
    write_file(file(side, ".ll"), module.text());
    const Words command = back_end(job_, side, file(side, ".ll"), output);
    job_.show(command);
    return Process(command, file(side, ".log")).succeeded();
  }

  // The source first.
  Words files_read() const {
    Words files = {source_};
    std::set<std::string> seen;
    for (const Side side : {Side::kHost, device_sides_[0]}) {
      for (const std::string& header : listed_headers(file(side, ".headers"))) {
        if (seen.insert(header).second) files.push_back(header);
      }
    }
    return files;
  }

  bool is_library(const std::string& path) const {
    bool is_inside = starts_with(path, job_.tools.include) || starts_with(path, "/usr/include/");
    for (const std::string& folder : job_.tools.system_includes)
      is_inside |= starts_with(path, folder);
    return is_inside;
  }

  Words own_files(const Words& files) const {
    Words own;
    for (const std::string& path : files) {
      if (!is_library(path)) own.push_back(path);
    }
    return own;
  }

  // Programs test __NVCC__ to see whether they are CUDA. But CCCL must know that this is Clang.
  bool asks_for_nvcc(const Words& files) const {
    for (const std::string& path : files) {
      if (contains(path, "/cuda/std/__cccl/")) return false;
    }
    for (const std::string& path : own_files(files)) {
      if (contains(read_file(path), "__NVCC__")) return true;
    }
    return false;
  }

  // Returns whether that changes anything.
  bool mend(const std::string& path, const std::string& text) {
    if (text == sources_.text(path)) return false;
    const std::string fresh = job_.scratch.file("mended" + std::to_string(mended_.size()));
    write_file(mended_.try_emplace(path, fresh).first->second, text);
    sources_.replace(path, text);
    return true;
  }

  bool mend_launches(const std::string& path) {
    return mend(path, with_device_launches_as_calls(
                          with_sizes_typed(with_chevrons_joined(sources_.text(path)))));
  }

  bool mend_what_failed(const Words& files, const std::string& errors) {
    bool has_mended = mend_shared_variables(errors);
    for (const std::string& path : own_files(files)) {
      has_mended |= mend_launches(path);
      if (contains(errors, "invalid % escape"))
        has_mended |= mend(path, with_percent_signs_doubled(sources_.text(path)));
    }
    return has_mended;
  }

  bool mend_shared_variables(const std::string& errors) {
    bool has_mended = false;
    // From the last to the first, so that each place is still where Clang saw it.
    const Words lines = split(errors, '\n');
    std::set<std::string> done;
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
      const std::size_t end = line->find(": error: initialization is not supported for __shared__");
      if (end == kNowhere) continue;
      const std::size_t column = line->rfind(':', end - 1), row = line->rfind(':', column - 1);
      const Place place{line->substr(0, row), number_after(line->substr(row), ":"),
                        number_after(line->substr(column), ":")};
      if (!done.insert(line->substr(0, column)).second) continue;
      const std::size_t offset = sources_.offset(place);
      if (offset == kNowhere ||
          !mend(place.file, with_constructor_dropped(sources_.text(place.file), offset))) {
        continue;
      }
      has_mended = true;
      warnings_.insert(
          0, diagnostic(
                 place, "warning",
                 "a __shared__ variable's constructor is never run, so this starts uninitialized"));
    }
    return has_mended;
  }

  std::string explained(const Words& files, const std::string& errors) const {
    std::string explanation;
    for (const std::string& path : own_files(files)) {
      explanation += explain_pasted_text(path, without_colours(errors));
    }
    if (explanation.empty()) explanation = explain_missing_header(errors);
    if (explanation.empty()) explanation = explain_wrong_side(without_colours(errors));
    return with_advice(explanation.empty() ? errors : explanation);
  }

  std::string file(Side side, const char* extension) const {
    return job_.scratch.file(std::to_string(static_cast<int>(side)) + extension);
  }

  std::string messages(Side side) const {
    std::string text = read_file(file(side, ".log"));
    for (const char* detail : {" when compiling for host", " when compiling for sm_80"}) {
      replace_all(text, detail, "");
    }
    return text;
  }

  const Job& job_;
  std::string source_, output_, warnings_;
  std::vector<Side> device_sides_;
  std::map<std::string, std::string> mended_;  // a file, and the copy that stands in for it
  Sources sources_;
  DeviceSymbols symbols_;
  bool is_nvcc_ = false;
  bool inlines_ = false;  // whether __forceinline__ is obeyed in checked code
};

}  // namespace

void Job::show(const Words& command) const {
  if (!options.is_verbose) return;
  std::string line = "#$";
  for (const std::string& word : command)
    line += contains(word, " ") ? " \"" + word + "\"" : " " + word;
  std::fprintf(stderr, "%s\n", line.c_str());
}

void Job::run(const Words& command) const {
  show(command);
  if (!Process(command, "").succeeded()) throw Refusal("");
}

void compile_cuda(const Job& job, const std::string& source, const std::string& output) {
  Compilation compilation(job, source, output);
  if (job.options.goal == Goal::kPreprocess || job.options.goal == Goal::kDependencies) {
    compilation.preprocess();
  } else {
    compilation.make_object();
  }
}

}  // namespace emulator::driver
