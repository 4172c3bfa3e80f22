#include "explanations.h"

#include <algorithm>
#include <map>

#include "ir.h"
#include "tokens.h"

namespace emulator::driver {
namespace {

struct PastedCharacter {
  std::string_view bytes;
  const char* name;
  const char* cure;
};

constexpr PastedCharacter kPastedCharacters[] = {
    {"\xC2\xA0", "a no-break space (U+00A0)", "type an ordinary space"},
    {"\xE2\x80\xAF", "a narrow no-break space (U+202F)", "type an ordinary space"},
    {"\xE2\x80\x82", "an en space (U+2002)", "type an ordinary space"},
    {"\xE2\x80\x83", "an em space (U+2003)", "type an ordinary space"},
    {"\xE2\x80\x89", "a thin space (U+2009)", "type an ordinary space"},
    {"\xE3\x80\x80", "a full-width space (U+3000)", "type an ordinary space"},
    {"\xE2\x80\x8B", "an invisible zero-width space (U+200B)", "delete it"},
    {"\xE2\x80\x8C", "an invisible zero-width non-joiner (U+200C)", "delete it"},
    {"\xE2\x80\x8D", "an invisible zero-width joiner (U+200D)", "delete it"},
    {"\xE2\x81\xA0", "an invisible word joiner (U+2060)", "delete it"},
    {"\xEF\xBB\xBF", "an invisible zero-width no-break space (U+FEFF)", "delete it"},
    {"\xC2\xAD", "an invisible soft hyphen (U+00AD)", "delete it"},
    {"\xE2\x80\x9C", "a smart quote (U+201C)", "type a straight \""},
    {"\xE2\x80\x9D", "a smart quote (U+201D)", "type a straight \""},
    {"\xE2\x80\x98", "a smart quote (U+2018)", "type a straight '"},
    {"\xE2\x80\x99", "a smart quote (U+2019)", "type a straight '"},
    {"\xE2\x80\x93", "an en dash (U+2013)", "type a hyphen, -"},
    {"\xE2\x80\x94", "an em dash (U+2014)", "type a hyphen, -"},
    {"\xE2\x88\x92", "a typesetter's minus sign (U+2212)", "type a hyphen, -"},
    {"\xE2\x88\x97", "a typesetter's asterisk (U+2217)", "type *"},
    {"\xC3\x97", "a multiplication sign (U+00D7)", "type *"},
    {"\xEF\xAC\x81", "the ligature fi (U+FB01)", "type the two letters"},
    {"\xEF\xAC\x82", "the ligature fl (U+FB02)", "type the two letters"},
    {"\xE3\x80\x82", "an ideographic full stop (U+3002)", "type ."},
    {"\xE3\x80\x81", "an ideographic comma (U+3001)", "type ,"},
    {"\xE3\x80\x90", "a lenticular bracket (U+3010)", "type ["},
    {"\xE3\x80\x91", "a lenticular bracket (U+3011)", "type ]"},
};

// U+FF01 to U+FF5E are the full-width forms of ASCII, in its order.
std::string describe_full_width(std::string_view bytes) {
  if (bytes.size() < 3 || bytes[0] != '\xEF') return "";
  const unsigned code = 0xF000U | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU);
  if (code < 0xFF01 || code > 0xFF5E) return "";
  const std::string plain(1, static_cast<char>(code - 0xFF01 + '!'));
  const std::string name = plain == "," ? "comma" : plain == ";" ? "semicolon" : "'" + plain + "'";
  return "a full-width " + name + " (U+FF" + "0123456789ABCDEF"[code / 16 % 16] +
         "0123456789ABCDEF"[code % 16] + "); type " + plain + " with the keyboard set to English";
}

std::string describe_pasted(std::string_view bytes) {
  for (const PastedCharacter& character : kPastedCharacters) {
    if (starts_with(bytes, character.bytes))
      return std::string(character.name) + "; " + character.cure;
  }
  return describe_full_width(bytes);
}

// An editor counts characters, not bytes.
Place place_in(const std::string& file, std::string_view source, std::size_t offset) {
  Place place{file, 1, 1};
  for (const char byte : source.substr(0, offset)) {
    place.line += byte == '\n';
    place.column = byte == '\n' ? 1 : place.column + ((byte & 0xC0) != 0x80);
  }
  return place;
}

std::string unsupported(const std::string& header) {
  for (const char* folder : {"thrust/", "cub/", "cuda/", "nv/"}) {
    if (starts_with(header, folder)) {
      return "<" + header +
             "> is not in the copy of Thrust, CUB and libcu++ that this build has, "
             "if it has one (see docs/own-programs.md)";
    }
  }
  return "the emulator does not support <" + header +
         ">; this program needs a GPU (see docs/emulator.md)";
}

// What to say of an unknown name, if it belongs to a part of CUDA that is not emulated.
std::string missing_feature(std::string_view name) {
  const auto lacks = [](const std::string& feature) {
    return "; the emulator does not support " + feature + ", so this program needs a GPU";
  };
  if (name == "texture" || starts_with(name, "cudaBindTexture") || name == "cudaUnbindTexture") {
    return "; CUDA 12 has removed texture references, so use a cudaTextureObject_t";
  }
  if (starts_with(name, "cudaGraphics") || starts_with(name, "cudaGL")) return lacks("graphics");
  if (contains(name, "Mipmap") && starts_with(name, "cuda")) return lacks("mipmaps");
  if (starts_with(name, "cudaIpc")) return lacks("sharing memory between processes");
  for (const char* start : {"cuInit", "cuDevice", "cuCtx", "cuModule", "cuMem", "cuLaunch",
                            "cuLink", "CUdevice", "CUcontext", "CUmodule", "CUfunction", "CUmem"}) {
    if (starts_with(name, start)) return lacks("the driver API");
  }
  return "";
}

// A name that is close to a known one is usually misspelled, but those for graphs are all alike.
bool may_be_in_the_runtime(std::string_view name, bool is_close_to_another) {
  const bool looks_so =
      starts_with(name, "cuda") && name.size() > 4 && name[4] >= 'A' && name[4] <= 'Z';
  return looks_so && (!is_close_to_another || starts_with(name, "cudaGraph"));
}

std::string with_missing_features_named(const std::string& messages) {
  std::string named;
  for (std::string line : split(messages, '\n')) {
    for (const char* error :
         {"undeclared identifier '", "unknown type name '", "no template named '"}) {
      const std::string_view name = between(line, error, "'");
      const std::string feature = missing_feature(name);
      // Clang's guess at a misspelling would only mislead.
      if (!feature.empty()) line = line.substr(0, line.find("; did you mean")) + feature;
      if (feature.empty() && may_be_in_the_runtime(name, contains(line, "; did you mean")))
        line += " (if CUDA has this name, the emulator lacks it; see docs/emulator.md)";
    }
    named += line + "\n";
  }
  return named;
}

bool starts_message(const std::string& line) {
  return contains(line, "error: ") || contains(line, ": warning: ") ||
         ends_with(line, " generated.");
}

// The toolkit's headers may lie among the system's, so the folder alone does not tell.
class ToolkitFolders {
 public:
  // What an #include would call this file if it is one of the toolkit's; else nothing.
  std::string header_name(const std::string& file) {
    std::string folder = folder_of(file);
    for (int level = 0; level < 4 && !folder.empty(); ++level, folder = folder_of(folder)) {
      const auto [known, is_new] = holds_toolkit_.try_emplace(folder);
      if (is_new) known->second = exists(folder + "/crt/host_config.h");
      if (known->second && contains(read_file(file, 1024), "NVIDIA"))
        return file.substr(folder.size() + 1);
    }
    return "";
  }

 private:
  std::map<std::string, bool> holds_toolkit_;
};

}  // namespace

std::string explain_foreign_header(const Toolchain& tools, const Words& files) {
  ToolkitFolders toolkit;
  for (const std::string& file : files) {
    const bool is_ours =
        std::any_of(tools.system_includes.begin(), tools.system_includes.end(),
                    [&file](const std::string& folder) { return starts_with(file, folder + "/"); });
    const std::string header = is_ours ? "" : toolkit.header_name(file);
    if (header.empty()) continue;
    for (const std::string& includer : files) {
      const std::string source = read_file(includer);
      const std::size_t at =
          std::min(source.find("<" + header + ">"), source.find('"' + header + '"'));
      if (at != kNowhere)
        return diagnostic(place_in(includer, source, at), "error", unsupported(header));
    }
    return files[0] + ": error: " + unsupported(header) + "\n";
  }
  return "";
}

std::string explain_missing_header(const std::string& messages) {
  const std::size_t end = messages.find("' file not found");
  if (end == kNowhere) return "";
  const std::size_t start = messages.rfind('\'', end - 1) + 1;
  const std::string header = messages.substr(start, end - start);
  for (const char* known :
       {"cublasXt",  "cudnn",     "cufft",    "nvtx3/",  "cusparse", "cusolver", "cupti", "cufile",
        "cuda_gl_",  "cuda_egl_", "cuda_d3d", "cudaGL",  "nccl",     "nvrtc",    "nvml",  "nvjpeg",
        "nvJitLink", "npp",       "crt/",     "thrust/", "cub/",     "cuda/"}) {
    if (!starts_with(header, known)) continue;
    std::string explained = messages;
    return explained.replace(start - 1, header.size() + 17, unsupported(header));
  }
  return "";
}

std::string explain_wrong_side(const std::string& messages) {
  const Words lines = split(messages, '\n');
  std::string explained;
  bool has_changed = false;
  for (std::size_t first = 0, end = 0; first < lines.size(); first = end) {
    // One error, the lines that show its place, and its notes.
    std::string note;
    std::size_t notes = kNowhere;
    for (end = first + 1; end < lines.size() && !starts_message(lines[end]); ++end) {
      if (contains(lines[end], ": note: candidate ")) notes = std::min(notes, end);
      if (note.empty() && contains(lines[end], "not viable: call to __")) note = lines[end];
    }
    const std::size_t error = lines[first].find(": error: no matching ");
    const std::string name(
        between(lines[first].substr(std::min(error, lines[first].size())), "'", "'"));
    const bool calls_host = contains(note, "call to __host__ function");
    if (error == kNowhere || name.empty() ||
        !(calls_host || contains(note, "call to __device__ function"))) {
      for (std::size_t at = first; at < end; ++at) explained += lines[at] + "\n";
      continue;
    }
    has_changed = true;
    const char* what = contains(lines[first], "constructor") ? " constructor of '" : " function '";
    explained +=
        lines[first].substr(0, error) + ": error: " +
        (calls_host ? "device code cannot call the host" : "host code cannot call the device") +
        what + name + "'";
    if (calls_host && !contains(note, "/include/") && !starts_with(name, "std::")) {
      explained += "; put __device__ before its definition on line " +
                   std::to_string(number_after(note.substr(note.find(':', 2)), ":"));
    }
    for (std::size_t at = first + 1; at < notes; ++at) explained += "\n" + lines[at];
    explained += "\n";
  }
  return has_changed ? explained : "";
}

std::string explain_pasted_text(const std::string& file, const std::string& messages) {
  constexpr int kMostMessages = 5;
  const std::string source = read_file(file);
  std::string explanation;
  int count = 0;
  std::size_t last_line = 0;
  for (const std::string_view token : tokens_of(source)) {
    const std::size_t offset = token.data() - source.data();
    if ((token[0] & 0x80) == 0 || offset == 0) continue;  // a file may start with a byte order mark
    const std::string character = describe_pasted(std::string_view(source).substr(offset, 3));
    if (character.empty()) continue;
    const Place place = place_in(file, source, offset);
    if (place.line == last_line ||
        !contains(messages, file + ":" + std::to_string(place.line) + ":"))
      continue;
    explanation += diagnostic(place, "error", "this is " + character);
    last_line = place.line;
    if (++count == kMostMessages)
      return explanation + "note: there may be more; search the file for them\n";
  }
  return explanation;
}

std::string with_advice(std::string messages) {
  constexpr std::pair<const char*, const char*> kCures[] = {
      {"kernel call to non-global function", "; put __global__ before its definition"},
      {"' not configured", "; a kernel is launched with <<<blocks, threads>>> after its name"},
      {"kernel function type", "; a kernel hands its results back through a pointer"}};
  messages = with_missing_features_named(messages);
  for (const auto& [error, cure] : kCures) {
    for (std::size_t at = messages.find(error); at != kNowhere; at = messages.find(error, at + 1)) {
      messages.insert(std::min(messages.find_first_of("\r\n", at), messages.size()), cure);
    }
  }
  return messages;
}

std::string warn_of_long_comments(const std::string& file) {
  const std::string source = read_file(file);
  std::string warnings;
  for (std::size_t at = source.find('\\', 1); at != kNowhere; at = source.find('\\', at + 1)) {
    const bool ends_line =
        source.compare(at + 1, 1, "\n") == 0 || source.compare(at + 1, 2, "\r\n") == 0;
    if (!ends_line || (source[at - 1] & 0x80) == 0) continue;
    const std::size_t start = source.rfind('\n', at) + 1;
    if (!contains(std::string_view(source).substr(start, at - start), "//")) continue;
    Place place = place_in(file, source, at);
    place.column = 0;
    warnings +=
        diagnostic(place, "warning",
                   "this comment swallows line " + std::to_string(place.line + 1) +
                       ": its last byte is 0x5C, a backslash, which in Shift-JIS, GBK or Big5 "
                       "is half of a character; save the file as UTF-8");
  }
  return warnings;
}

}  // namespace emulator::driver
