#include "runner/cli/paths.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/process/process.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/observe/layer/saved_capture.hpp"
#include "lib/observe/recording/file.hpp"
#include "lib/opencl/binary/formats.hpp"
#include "lib/opencl/dump/saved_program.hpp"
#include "lib/opencl/launch/data_files.hpp"
#include "lib/opencl/toolchains/toolchains.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>
#include <utility>

namespace cldbg {
namespace {

// A kernel's file has no right to be executed, unless its file system gives that to every file.
bool is_host_program(const std::string& path) {
  if (!fs::exists(path))
    return find_program(path).has_value();
  const std::string start = read_start(path);
  return find_program(fs::absolute(path)) &&
         (start.starts_with("#!") || start.find("/ld-linux") != start.npos);
}

KernelFile kernel_file_of(const RunOptions& run) {
  return is_saved_program(run.file) ? SavedProgram(run.file).kernel_file()
                                    : read_kernel_file(run.file);
}

std::vector<std::string> headers_of(const std::string& file, const BuildSettings& build) {
  try {
    return view_without_runtime(read_kernel_file(file), build).included;
  } catch (const Error&) {
    return {}; // It is a binary, or its build will say what is wrong.
  }
}

std::vector<fs::path> inputs_of(const RunOptions& run) {
  if (run.file.empty()) // The launch will come from a program.
    return {};
  const KernelFile file = kernel_file_of(run);
  std::vector<fs::path> inputs = {file.path, file.source_path};
  const std::vector<Launch> launches = launches_to_run(file, run.launch);
  std::ranges::copy(headers_of(run.file, launches[0].build), std::back_inserter(inputs));
  for (const Launch& launch : launches)
    for (const auto* assignments : {&launch.arguments, &launch.expectations})
      for (const Assignment& each : *assignments)
        if (const auto at = each.value.find('@'); at != std::string::npos)
          inputs.emplace_back(each.value.substr(at + 1));
  return inputs;
}

// Whether --save may have written FILE. Raw bytes can be anything but a program's binary.
bool is_saved_data(const fs::path& file) {
  const std::string start = read_start(file);
  switch (data_format_of(file)) {
  case DataFormat::npy:
    return start.starts_with("\x93NUMPY");
  case DataFormat::raw:
    return detect_format(start) == Format::unknown && !recording::is_recording(file);
  default:
    return start.find_first_not_of("0123456789+-.e ,\nnaif") == start.npos;
  }
}

} // namespace

std::string kernel_input(const std::string& path) {
  const auto refuse = [&](const char* what, const char* commands) {
    throw Error(fmt::format("{} is {}, and no kernel's file. Use one of these:\n", path, what) +
                fmt::format(fmt::runtime(commands), shell_quote(path)));
  };
  if (recording::is_recording(path))
    refuse("a recording", "  cldbg replay {0}\n  cldbg record {0} --print");
  if (const auto launches = sorted_entries(fs::path(path) / "launches"); !launches.empty())
    throw Error(fmt::format("{} is a whole capture; name one of its launches, such as {}", path,
                            launches[0].string()));
  if (fs::exists(fs::path(path) / "results.json"))
    refuse("a result folder", "  cldbg report {0}\n  cldbg compare {0} NEW");
  if (!fs::is_directory(path) && is_host_program(path))
    refuse("a program", "  cldbg debug -- {0}\n  cldbg capture -o DIR -- {0}");
  return kernel_file_in(path);
}

void add_launch_number_option(OptionParser& parser, unsigned long long& number, const char* help) {
  parser.number("--launch", number, 1, UINT64_MAX, help);
}

void choose_launch(std::string& input, unsigned long long& number) {
  if (number > 0 && is_capture(input))
    input = launch_in(input, std::exchange(number, 0)).file.parent_path();
}

std::vector<Launch> launches_of(const RunOptions& run) {
  return launches_to_run(kernel_file_of(run), run.launch);
}

void check_outputs(const RunOptions& run, const std::string& recording, bool is_forced) {
  std::set<fs::path> outputs;
  const auto check = [&](const char* option, const fs::path& file, const char* kind,
                         bool (*is_of_kind)(const fs::path&)) {
    const auto refusal = [&](const std::string& cause) {
      return Error(fmt::format("{}: '{}' {}", option, file.string(), cause));
    };
    if (file.empty() || fs::is_directory(file) || !is_directory(fs::absolute(file).parent_path()))
      throw refusal("does not name a file in an existing folder");
    if (is_stream(file))
      return;
    if (!outputs.insert(fs::weakly_canonical(fs::absolute(file))).second)
      throw refusal("is given twice");
    if (is_forced || !fs::exists(file))
      return;
    for (std::error_code missing; const fs::path& input : inputs_of(run))
      if (fs::equivalent(file, input, missing))
        throw refusal("is an input of this launch; --force replaces it");
    if (!fs::is_empty(file) && !is_of_kind(file))
      throw refusal(fmt::format("exists, and is not {}; --force replaces it", kind));
  };
  for (const Assignment& save : run.saves)
    check("--save", save.value, "a saved buffer", is_saved_data);
  if (!recording.empty() && is_stream(recording)) // The summary is read back from the file.
    throw Error("-o: '" + recording + "' does not name a file in an existing folder");
  if (!recording.empty())
    check("-o", recording, "a recording", recording::is_recording);
}

void add_force_option(OptionParser& parser, bool& is_forced) {
  parser.flag("--force", is_forced, "Let an output replace an input, or a file of another kind");
}

} // namespace cldbg
