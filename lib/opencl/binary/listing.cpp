#include "lib/opencl/binary/listing.hpp"

#include "lib/base/process/process.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/binary/byte_reader.hpp"
#include "lib/opencl/launch/kernel_file.hpp"
#include "lib/opencl/toolchains/toolchains.hpp"

#include <algorithm>
#include <charconv>

namespace cldbg {
namespace {

constexpr Seconds tool_timeout{300};

// A disassembler prints the path that it is given. So it runs in the file's folder, whose name is
// temporary and must stay out of a dump.
ProcessResult run_on_file(std::vector<std::string> words, const fs::path& file) {
  words.push_back("./" + file.filename().string());
  return run_process({.words = std::move(words),
                      .environment = {{"LC_ALL", "C"}, {"DEBUGINFOD_URLS", ""}},
                      .folder = file.parent_path(),
                      .timeout = tool_timeout});
}

// These programs start their messages with their own names.
std::string complaint(const std::string& program, const ProcessResult& result) {
  const std::string_view message = split(trim(result.err), '\n')[0];
  return result.status > 0 && !message.empty() ? shown(message) : program + " " + result.describe();
}

// NAME in PATH, in Debian's folders for each LLVM, and in the toolchains; newer ones first.
std::vector<fs::path> installed_copies(const std::string& name) {
  std::vector<fs::path> folders = toolchain_folders();
  for (const fs::path& folder : sorted_entries("/usr/lib"))
    if (folder.filename().string().starts_with("llvm"))
      folders.push_back(folder);
  std::vector<fs::path> copies;
  const auto add = [&copies](const std::optional<fs::path>& program) {
    if (program && std::none_of(copies.begin(), copies.end(), [&](const fs::path& known) {
          return fs::equivalent(known, *program);
        }))
      copies.push_back(*program);
  };
  for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder)
    add(find_program(*folder / "bin" / name));
  add(find_program(name));
  return copies;
}

fs::path bitcode_reader() {
  return tools_folder() / "cldbg-read-bitcode";
}

using Commands = std::vector<std::vector<std::string>>;

Commands commands_of(const std::string& name) {
  Commands commands;
  for (const fs::path& program : installed_copies(name))
    commands.push_back({program, "-o", "-"});
  return commands;
}

// A reader cannot tell beforehand whether it is new enough for a file, so each one is tried.
std::string run_first_that_fits(const std::string& name, const Commands& readers,
                                const fs::path& file) {
  std::string first_complaint;
  for (const auto& words : readers) {
    ProcessResult result = run_on_file(words, file);
    if (result.ok())
      return std::move(result.out);
    if (first_complaint.empty())
      first_complaint = complaint(words.front(), result);
  }
  throw Error(first_complaint.empty()
                  ? name + " is not installed"
                  : "no installed " + name + " is new enough; " + first_complaint);
}

// Instructions are indented and labels end in a colon, so only "FILE:LINE" is left to find.
std::optional<std::pair<fs::path, std::size_t>> parse_place(std::string_view line) {
  line = line.substr(0, line.rfind(" (discriminator "));
  const std::size_t colon = line.rfind(':');
  if (colon == std::string_view::npos || line.find('\t') != std::string_view::npos)
    return std::nullopt;
  std::size_t number = 0;
  const char* end = line.data() + line.size();
  const auto [stop, failure] = std::from_chars(line.data() + colon + 1, end, number);
  if (failure != std::errc() || stop != end)
    return std::nullopt;
  return std::pair(fs::path(line.substr(0, colon)).lexically_normal(), number);
}

std::vector<std::string> read_lines(const fs::path& file) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing) || fs::file_size(file, missing) == 0)
    return {}; // A binary may name a pipe, or a file under /proc that never ends.
  try {
    const std::string text = read_text(file, max_source_bytes);
    const auto lines = split(text, '\n');
    return {lines.begin(), lines.end()};
  } catch (const Error&) {
    return {};
  }
}

} // namespace

fs::path QuotedSources::resolve(const fs::path& recorded) const {
  if (known_.empty() || std::find(known_.begin(), known_.end(), recorded) != known_.end())
    return recorded;
  for (const fs::path& file : known_)
    if (file.filename() == recorded.filename())
      return file;
  // What runtimes call a source that came as a string: "<kernel>", "1", "tempfile_a1B2c3.cl".
  const bool unnamed =
      !recorded.has_extension() || recorded.filename().string().starts_with("tempfile");
  return unnamed ? known_.front() : recorded;
}

std::string QuotedSources::quote(const fs::path& recorded, std::size_t line) {
  const fs::path file = resolve(recorded);
  if (!lines_.contains(file))
    lines_[file] = read_lines(file);
  const std::vector<std::string>& lines = lines_[file];
  const std::string place = shown(file.filename().string()) + ":" + std::to_string(line);
  return line > 0 && line <= lines.size() ? place + ": " + std::string(trim(lines[line - 1]))
                                          : place;
}

std::string disassemble_elf(const fs::path& object, QuotedSources& source) {
  if (!find_program("objdump"))
    throw Error("objdump is not installed (Debian package: binutils)");
  const ProcessResult result = run_on_file(
      {"objdump", "--disassemble", "--reloc", "--line-numbers", "--no-show-raw-insn"}, object);
  if (!result.ok())
    throw Error(complaint("objdump", result));
  std::string text;
  for (const std::string_view line : split(trim(result.out), '\n')) {
    if (const auto place = parse_place(line))
      text += "# " + source.quote(place->first, place->second) + "\n";
    else if (!line.ends_with("():")) // objdump's note of the function that a line is in.
      text.append(line) += '\n';
  }
  return text;
}

std::string disassemble_bitcode(const fs::path& file) {
  Commands readers = commands_of("llvm-dis");
  for (const fs::path& toolchain : toolchain_folders())
    for (const fs::path& own : sorted_entries(toolchain / "lib"))
      if (own.filename().string().starts_with("libLLVM-"))
        readers.push_back({bitcode_reader(), own});
  return run_first_that_fits("llvm-dis", readers, file);
}

// One process reads them all, as loading LLVM takes longer than reading a file.
std::vector<std::string> disassemble_bitcodes(const std::vector<fs::path>& files,
                                              const fs::path& library) {
  std::vector<std::string> texts(files.size());
  if (library.empty()) {
    std::ranges::transform(files, texts.begin(), disassemble_bitcode);
    return texts;
  }
  // The library of a board may be for another machine. This machine's of the same name then serves.
  Commands readers = {{bitcode_reader(), library}, {bitcode_reader(), library.filename()}};
  for (auto& words : readers)
    words.insert(words.end(), files.begin(), files.end() - 1);
  const std::string output = run_first_that_fits("LLVM", readers, files.back());
  const auto parts = split(output, '\0');
  return {parts.begin(), parts.end()};
}

std::string disassemble_spirv(const fs::path& file) {
  return run_first_that_fits("spirv-dis", commands_of("spirv-dis"), file);
}

std::string annotate_ptx(std::string_view text, const PtxModule& module, QuotedSources& source) {
  std::string listing, last_quote;
  auto location = module.locations.begin();
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    for (; location != module.locations.end() && location->ptx_line <= number; ++location) {
      const auto file = module.files.find(location->file);
      if (file == module.files.end() || location->line == 0)
        continue;
      if (std::string quote = source.quote(file->second, location->line); quote != last_quote) {
        listing += "// " + quote + "\n";
        last_quote = std::move(quote);
      }
    }
    listing.append(line) += '\n';
    ++number;
  }
  listing.pop_back();
  return listing;
}

} // namespace cldbg
