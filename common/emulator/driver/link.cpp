// The user's own compiler builds the .cpp files and links, as it does under nvcc.
#include "clang.h"
#include "compile.h"

namespace emulator::driver {
namespace {

// Fast mode is for large inputs, where the CPU's reference answer takes much of the time.
std::string host_level_of(const Options& options) {
  const bool is_fast = options.modules == Modules::kOptimized && !options.debugs_host;
  return is_fast && options.host_level == "0" ? "2" : options.host_level;
}

Words msvc_compile_options(const Job& job, bool is_c, const std::string& output) {
  const Options& options = job.options;
  Words words = {"/Z7", host_level_of(options) == "0" ? "/Od" : "/O2", is_c ? "/TC" : "/TP"};
  if (!is_c) words.push_back("/std:" + options.standard);
  for (const std::string& word : preprocessor_options(job.tools, options)) {
    words.push_back(word == "-isystem" ? "/I" : word == "-include" ? "/FI" : word);
  }
  if (options.goal == Goal::kPreprocess) {
    append(words, output.empty() ? Words{"/E"} : Words{"/P", "/Fi" + output});
  } else {
    append(words, {"/c", "/Fo" + output});
  }
  return words;
}

Words gnu_compile_options(const Job& job, bool is_c, const std::string& output) {
  const Options& options = job.options;
  Words words = {options.debugs_host ? "-g" : "-g1", "-O" + host_level_of(options), "-x",
                 is_c ? "c" : "c++"};
  append(words, lenient_options());
  if (!is_c) words.push_back("-std=gnu" + options.standard.substr(1));
  append(words, preprocessor_options(job.tools, options));
  append(words, dependency_options(options, output));
  const bool only_reads = options.goal == Goal::kPreprocess || options.goal == Goal::kDependencies;
  words.push_back(only_reads ? "-E" : "-c");
  if (!output.empty()) append(words, {"-o", output});
  return words;
}

}  // namespace

std::string library_folder_option(const Toolchain& tools) {
  return tools.is_msvc ? "/LIBPATH:" + tools.toolkit + "/lib/x64" : "-L" + tools.toolkit + "/lib64";
}

void compile_host(const Job& job, const std::string& source, const std::string& output) {
  const bool is_c =
      job.options.language.empty() ? extension_of(source) == ".c" : job.options.language == "c";
  Words command = job.tools.compiler;
  append(command,
         (job.tools.is_msvc ? msvc_compile_options : gnu_compile_options)(job, is_c, output));
  append(command, job.options.host);
  command.push_back(source);
  job.run(command);
}

void link_program(const Job& job, const Words& objects, const std::string& program) {
  Words command = job.tools.compiler;
  append(command, job.options.host);
  append(command, objects);
  if (job.tools.is_msvc) {
    append(command, {job.options.is_shared ? "/LD" : "/Z7", "/Fe" + program, "/link", "/DEBUG"});
    for (const std::string& word : job.options.linker) {
      if (starts_with(word, "-L")) {
        command.push_back("/LIBPATH:" + word.substr(2));
      } else if (starts_with(word, "-l")) {
        if (word != "-lm" && word != "-lpthread") command.push_back(word.substr(2) + ".lib");
      } else if (word != "-Xlinker") {
        command.push_back(word);
      }
    }
  } else {
    if (job.options.is_shared) command.push_back("-shared");
    append(command, {"-o", program});
    append(command, job.options.linker);
  }
  Words libraries = job.tools.libraries;
  if (!job.tools.toolkit.empty()) {
    // CMake reads this line to learn how to link by itself, and expects CUDA's names.
    libraries[0] = job.tools.is_msvc ? "cudart_static.lib" : "-lcudart_static";
    libraries.insert(libraries.begin(), library_folder_option(job.tools));
    // Our folder comes before any that the user names, which may be a real toolkit's.
    if (!job.tools.is_msvc) command.insert(command.begin() + 1, libraries[0]);
  }
  append(command, libraries);
  job.run(command);
}

void make_library(const Job& job, const Words& objects, const std::string& library) {
  remove_file(library);
  Words command =
      job.tools.is_msvc ? Words{"lib", "/nologo", "/OUT:" + library} : Words{"ar", "crs", library};
  append(command, objects);
  job.run(command);
}

}  // namespace emulator::driver
