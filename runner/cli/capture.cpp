#include "runner/cli/capture.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/process/interrupt.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/observe/layer/capture_log.hpp"
#include "lib/observe/layer/guest.hpp"
#include "lib/observe/layer/guest_libraries.hpp"
#include "lib/observe/layer/saved_capture.hpp"
#include "lib/opencl/launch/numbers.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "runner/cli/commands.hpp"

#include <cstdlib>
#include <fmt/core.h>
#include <set>

namespace cldbg {
namespace {

constexpr const char* capture_examples = R"(  cldbg capture -o captured -- ./app --size 512
  cldbg capture -o captured --kernel reduce --skip 99 --count 1 -- python3 train.py
  cldbg run captured/launches/0001/reduce.cl)";

void make_empty_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure)
    throw Error(fmt::format("-o {}: {}", folder.string(), failure.message()));
  if (!fs::is_empty(folder))
    throw Error(fmt::format("-o {}: it is not empty; name a new folder", folder.string()));
}

// On standard error, as standard output is the program's. Returns what report_omissions does.
bool summarize(const CaptureLog& log, const fs::path& folder, const CaptureSettings& settings,
               const DeviceChoice& choice) {
  const bool is_whole = report_omissions(log, choice);
  std::map<std::string, std::size_t> counts;
  fs::path last_launch;
  for (const auto& [kind, subject, detail] : log.entries()) {
    ++counts[kind];
    if (kind == "launch")
      last_launch = folder / subject;
  }
  if (counts["loaded"] == 0)
    return is_whole;
  fmt::print(stderr, "cldbg: saved {} program{} and {} launch{} in {}\n", counts["program"],
             counts["program"] == 1 ? "" : "s", counts["launch"], counts["launch"] == 1 ? "" : "es",
             folder.string());
  if (!last_launch.empty())
    fmt::print(stderr, "cldbg: to repeat them all: cldbg run {}; or the last: cldbg run {}\n",
               shell_quote(folder.string()), shell_quote(last_launch.string()));
  else if (counts["missed"] == 0 && (!settings.kernels.empty() || settings.skip > 0))
    fmt::print(stderr, "cldbg: no launch was left by --kernel and --skip\n");
  return is_whole;
}

} // namespace

bool report_omissions(const CaptureLog& log, const DeviceChoice& choice) {
  std::set<std::string> kinds;
  std::map<std::pair<std::string, std::string>, std::size_t> missed;
  for (const auto& [kind, subject, detail] : log.entries()) {
    kinds.insert(kind);
    if (kind == "missed")
      ++missed[{subject, detail}];
    if (kind == "mistake")
      fmt::print(stderr, "cldbg: {}\n", detail);
  }
  for (const auto& [what, count] : missed)
    fmt::print(stderr, "cldbg: not captured: {}{}: {}\n", what.first,
               count > 1 ? fmt::format(" ({} times)", count) : "", what.second);
  if (!kinds.contains("loaded"))
    fmt::print(stderr,
               "cldbg: the OpenCL layer did not load. The program made no OpenCL call, or "
               "found no runtime, or chose a loader without layers after it had started.\n");
  kinds.erase("runtime");
  kinds.erase("selection");
  if (kinds.size() <= 1 || kinds == std::set<std::string>{"loaded", "mistake"})
    device_or_complaint(choice);
  return kinds.contains("loaded") && !kinds.contains("failed");
}

std::optional<DeviceFacts> device_or_complaint(const DeviceChoice& choice) {
  const Environment environment = choice.environment();
  try {
    return describe_chosen_device(environment);
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& failure) {
    fmt::print(stderr, "cldbg: outside the program: {}\n", failure.what());
    return std::nullopt;
  }
}

Process capturing_process(const Words& program, const CaptureSettings& settings,
                          const DeviceChoice& choice, bool refuse_binaries) {
  Process guest = interactive_process(executable_words(program));
  guest.ctrl_c = CtrlC::child_if_typed;
  guest.is_users_program = true;
  use_writable_kernel_cache();
  guest.environment = choice.environment();
  const char* layers = std::getenv("OPENCL_LAYERS");
  guest.environment.merge(layer_environment("cldbg-capture-layer.so", layers ? layers : ""));
  guest.environment.merge(library_environment(guest.words[0], choice));
  guest.environment[CaptureSettings::variable] = settings.encode();
  if (refuse_binaries)
    guest.environment[refuse_binaries_variable] = "1";
  return guest;
}

int capture_command(const Words& all_words) {
  Words words = all_words;
  const Words program = take_guest(words);
  std::string folder;
  CaptureSettings settings;
  DeviceChoice choice;
  bool refuse_binaries = false;
  OptionParser parser("cldbg capture", "Runs the PROGRAM after \"--\", and saves its OpenCL "
                                       "programs and launches so that cldbg can repeat them.");
  const auto number = [&parser](const char* option, const char* unit, std::uint64_t& target,
                                const char* help) {
    parser.option(
        option, unit,
        [=, &target](const std::string& text) { target = parse_count(text, 0, option); }, help);
  };
  parser.option("-o,--output", "DIR", folder, "A new or empty folder");
  parser.option("--kernel", "NAME", settings.kernels, "Save only this kernel's launches");
  number("--skip", "N", settings.skip, "Pass over each kernel's first N launches");
  number("--count", "N", settings.count, "Then save at most N launches of each kernel");
  number("--max-size", "BYTES", settings.max_bytes, "Save no more than this in all (1Gi)");
  parser.flag("--refuse-binaries", refuse_binaries, refuse_binaries_help);
  parser.option("--runtime", "R", choice.runtime, "The only runtime that the program sees");
  parser.forms({"-o DIR [OPTION]... -- PROGRAM [ARGUMENT]..."});
  parser.examples(capture_examples);
  if (!parser.parse(words))
    return exit_ok;
  if (folder.empty() || program.empty())
    throw parser.misuse("give -o DIR, and a program after \"--\"");

  settings.folder = fs::absolute(folder);
  const Process guest = capturing_process(program, settings, choice, refuse_binaries);
  make_empty_folder(folder);
  const CaptureLog log(settings.folder);
  log.create();
  if (!choice.runtime.empty())
    log.add({"runtime", "", choice.runtime});
  if (selection_entry(settings) != selection_entry({}))
    log.add(selection_entry(settings));
  try {
    const ProcessResult result = run_process(guest);
    if (result.signal != 0)
      fmt::print(stderr, "cldbg: {} {}\n", program[0], result.describe());
    const bool is_whole = summarize(log, folder, settings, choice);
    return result.ok() && !is_whole ? exit_cannot_run : result.shell_status();
  } catch (const Interrupted&) {
    summarize(log, folder, settings, choice);
    throw;
  }
}

} // namespace cldbg
