#include "runner/device/program.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/launch/provenance.hpp"
#include "lib/opencl/source/compiler.hpp"

#include <algorithm>
#include <cstring>
#include <fmt/core.h>
#include <map>
#include <set>

namespace cldbg {
namespace {

bool needs_quotes(const std::string& word) {
  return word.find_first_of(" \t\n\"'\\") != word.npos;
}

// Runtimes split options at blanks, and do not agree on quotes. So a folder with such letters is
// named by a link, and such a macro is defined in the source.
class CompilerInput {
public:
  // Returns the name that the compiler knows the folder by.
  fs::path add_folder(const fs::path& folder) {
    const std::string name = fs::absolute(folder);
    if (!fs::is_directory(name))
      throw Error("-I: '" + folder.string() + "' is not a folder");
    cldbg_error error;
    const std::string plain = take_string(cldbg_plain_folder(name.c_str(), &error));
    if (plain.empty())
      throw Error(error.message);
    if (plain != name)
      aliases_[plain + "/"] = name + "/";
    options += " -I " + plain;
    return plain;
  }

  void add_macro(const std::string& define) {
    const auto equals = define.find('=');
    if (!needs_quotes(define) && !define.ends_with('='))
      options += " -D " + define;
    else if (equals == define.npos)
      throw Error("-D: '" + define + "' is not NAME or NAME=VALUE");
    else
      prelude += "#define " + define.substr(0, equals) + " " + define.substr(equals + 1) + "\n";
  }

  std::string with_real_names(std::string line) const {
    for (const auto& [alias, name] : aliases_)
      for (std::size_t at = 0; (at = line.find(alias, at)) != line.npos; at += name.size())
        line.replace(at, alias.size(), name);
    return unnamed_source ? with_source_named(line) : line;
  }

  const char* unnamed_source = nullptr;
  fs::path source;
  std::string options;
  std::string prelude;

private:
  // A runtime that ignores #line counts that line and the prelude's too.
  std::string with_source_named(const std::string& line) const {
    const std::string unnamed = unnamed_source + std::string(":");
    const auto at = line.find(unnamed);
    if (at == line.npos || (at > 0 && line[at - 1] != ' '))
      return line;
    char* rest = nullptr;
    const long number = std::strtol(&line[at + unnamed.size()], &rest, 10);
    return fmt::format("{}{}:{}{}", line.substr(0, at), source.string(),
                       number - 1 - std::ranges::count(prelude, '\n'), rest);
  }

  std::map<std::string, std::string> aliases_;
};

// PoCL names its temporary copy of the source wherever a macro is involved.
std::string without_spelling_places(std::string line) {
  if (const auto start = line.find(" <Spelling="); start != line.npos)
    if (const auto end = line.find('>', start); end != line.npos)
      line.erase(start, end + 1 - start);
  return line;
}

// Each diagnostic once, without the runtime's remarks on its own progress.
std::string tidy_log(const std::string& log, const CompilerInput& input) {
  std::string tidied;
  std::set<std::string> seen;
  for (const auto piece : split(log, '\n')) {
    const std::string line = input.with_real_names(without_spelling_places(std::string(piece)));
    const bool is_diagnostic =
        line.find("error: ") != line.npos || line.find("warning: ") != line.npos;
    const bool is_remark = trim(line).empty() || line.starts_with("Compilation ") ||
                           (line.starts_with("Device ") && !is_diagnostic);
    if (!is_remark && (!is_diagnostic || seen.insert(line).second))
      tidied += (tidied.empty() ? "" : "\n") + line;
  }
  return tidied;
}

std::string named_source(const KernelFile& file, const fs::path& path) {
  const std::string& text = file.source;
  if (const auto nul = text.find('\0'); nul != text.npos)
    throw error_at(file.source_path, 1 + std::count(text.data(), &text[nul], '\n'),
                   "a NUL byte: the file is binary or UTF-16; save it as UTF-8");
  return source_with_names(file, path);
}

Shared<cl_program> create_program(const Device& device, const std::string& source) {
  const char* text = source.c_str();
  cl_int code = CL_SUCCESS;
  cl_program handle = clCreateProgramWithSource(device.context.get(), 1, &text, nullptr, &code);
  check(code, "clCreateProgramWithSource");
  return {handle, clReleaseProgram};
}

DeviceProgram build_source(const Device& device, const KernelFile& file,
                           const BuildSettings& settings, const BuildMode& mode,
                           bool has_argument_info) {
  const fs::path path = fs::weakly_canonical(fs::absolute(file.source_path));
  CompilerInput input;
  input.source = path;
  input.unnamed_source = device.traits().unnamed_source;
  input.options = has_argument_info ? "-cl-kernel-arg-info" : "";
  const fs::path plain_path = input.add_folder(path.parent_path()) / path.filename();
  const bool is_misread =
      device.traits().ignores_line_escapes && std::strpbrk(path.c_str(), "\"\\\t\n");
  for (const auto& folder : settings.include_folders)
    input.add_folder(folder);
  for (const auto& define : settings.defines)
    input.add_macro(define);
  if (mode.debug_info && !mode.debug)
    input.options += std::string(" ") + device.profile->debug_options;
  if (!settings.options.empty())
    input.options += " " + settings.options;

  DeviceProgram program = {.inspection_decides = !has_argument_info,
                           .has_argument_info = has_argument_info};
  const unsigned flags = CLDBG_BUILD_EXTENSIONS | (mode.debug ? CLDBG_BUILD_DEBUG : 0);
  program.options =
      take_string(cldbg_build_options(device.id, flags, input.options.c_str(), nullptr));
  const std::string source = input.prelude + named_source(file, is_misread ? plain_path : path);
  program.view = [&device,
                  compilation = Compilation{source, program.options}](const Emitter& emitter) {
    return view_source(compilation,
                       device_compiler(own_calls_of(device.id), device.context.get(), device.id),
                       emitter);
  };
  program.inspect = [view = program.view] { return view({}).info; };

  program.handle = create_program(device, source);
  cl_program handle = program.handle.get();
  cldbg_error error;
  const bool built =
      cldbg_build_program(handle, device.id, program.options.c_str(), nullptr, &error);
  program.log = tidy_log(take_string(cldbg_build_log(handle, device.id, nullptr)), input);
  if (built)
    return program;
  if (const char* fault = device.traits().argument_info_fault;
      fault && has_argument_info && program.log.find(fault) != program.log.npos)
    return build_source(device, file, settings, mode, false);
  if (error.code == CL_BUILD_PROGRAM_FAILURE)
    throw DetailedError("the kernel does not build", program.log, exit_failed);
  throw DetailedError(error.code == CL_INVALID_BUILD_OPTIONS
                          ? "the runtime rejects the build options '" + settings.options + "'"
                          : error.message,
                      program.log);
}

} // namespace

// By cl_khr_icd, an object starts with that table.
const _cl_icd_dispatch& own_calls_of(cl_device_id device) {
  return **reinterpret_cast<const _cl_icd_dispatch* const*>(device);
}

DeviceProgram build_program(const Device& device, const KernelFile& file,
                            const BuildSettings& settings, const BuildMode& mode) {
  return build_source(device, file, settings, mode, true);
}

Shared<cl_program> build_emitted(const Device& device, const DeviceProgram& original,
                                 const std::string& text) {
  Shared<cl_program> program = create_program(device, text);
  if (!cldbg_build_program(program.get(), device.id, original.options.c_str(), nullptr, nullptr))
    throw Error("the kernel builds, but not with cldbg's code in it: " +
                first_error(take_string(cldbg_build_log(program.get(), device.id, nullptr))));
  return program;
}

} // namespace cldbg
