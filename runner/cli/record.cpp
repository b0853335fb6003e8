#include "lib/base/options/parser.hpp"
#include "lib/base/process/interrupt.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/observe/check/faults.hpp"
#include "lib/observe/check/passes.hpp"
#include "lib/observe/layer/guest.hpp"
#include "lib/observe/layer/saved_capture.hpp"
#include "lib/observe/recording/file.hpp"
#include "lib/observe/recording/listing.hpp"
#include "lib/observe/recording/request.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "runner/cli/capture.hpp"
#include "runner/cli/capture_input.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/paths.hpp"
#include "runner/cli/program_search.hpp"
#include "runner/cli/watch.hpp"

#include <fmt/core.h>
#include <utility>

namespace cldbg {
namespace {

constexpr const char* record_examples =
    R"(  cldbg record scan.cl --global 256 --local 64 --arg data=range:256 --work-item 70 --print
  cldbg record captured/launches/0001 --device-type gpu --work-item 3,4 -o blur.rec
  cldbg record captured/launches/0001 --first nan -o nan.rec
  cldbg record crashes-or-hangs.cl --first fault --timeout 5 -o fault.rec
  cldbg record captured/launches/0001 --if 'sum < 0 && row == 7' --print
  cldbg record captured/launches/0001 --wrote 'out[1001]' --print
  cldbg record --first nan -o bad.rec -- ./app --size 512
  cldbg record blur.rec --work-item 2,4 --print)";

constexpr Seconds time_for_builds{60};

void show(const recording::Recording& recording, const Sizes& work_item, bool lists_history) {
  const auto print = [](const std::string& line) { fmt::print("{}\n", line); };
  const auto listed = work_item.empty() ? recording.chosen : recording.find_work_item(work_item);
  if (!listed)
    throw Error(fmt::format("work-item {} is not in the recorded group, which has {} to {}",
                            format_sizes(work_item), format_sizes(recording.group_origin),
                            format_sizes(recording.global_id(recording.histories.size() - 1))));
  if (lists_history)
    recording::list_history(recording, *listed, print);
  recording::summarize(recording, print);
}

// Makes REQUEST one for the launch of PROGRAM's that it is about, which is saved below FOLDER.
FoundLaunch find_launch(const Words& program, recording::Request& request, const fs::path& folder,
                        const DeviceChoice& choice, bool refuse_binaries, Seconds timeout) {
  CaptureSettings settings = {.folder = folder,
                              .max_bytes = UINT64_MAX,
                              .launch = std::exchange(request.settings.launch_number, 0),
                              .task = CaptureSettings::Task::search,
                              .search = request.settings.search};
  if (const std::string kernel = std::exchange(request.launch.kernel, ""); !kernel.empty())
    settings.kernels = {kernel};
  if (!request.file.empty() || request.launch != Launch{.allowed = request.launch.allowed})
    throw Error("a program makes its own launches: give no kernel file or LAUNCH with it");
  const checks::Allowances well_formed(request.launch.allowed);
  // The time is that of each launch, as a loop can be cut off only once it has passed.
  if (settings.search.kind == recording::Search::Kind::fault) {
    settings.allowed = checks::allowed_beside_faults(request.launch.allowed);
    settings.patience = (timeout > Seconds(0) ? timeout : checks::usual_patience).count();
    timeout = Seconds(0);
  }
  Process guest = capturing_process(program, settings, choice, refuse_binaries);
  guest.timeout = timeout;
  FoundLaunch found = search_program(guest, settings, choice);
  request.file = found.file;
  return found;
}

} // namespace

int record_command(const Words& all_words) {
  Words words = all_words;
  Words program = take_guest(words);
  recording::Request request;
  recording::Settings& settings = request.settings;
  DeviceChoice choice;
  Seconds timeout{0};
  bool lists_history = false;
  bool is_forced = false;
  bool refuse_binaries = false;
  OptionParser parser("cldbg record", "Records each statement that a work-group runs, and each "
                                      "value that it writes, on any device.");
  parser.forms(
      {"KERNEL [-o FILE] [--print] [--work-item X[,Y[,Z]]] [OPTION]...",
       "KERNEL [-o FILE] [--print] --first nan|inf|fault | --if EXPR | --wrote 'NAME[I]'",
       "[-o FILE] [--print] [SEARCH] [--launch N] [--kernel NAME] -- PROGRAM [ARGUMENT]...",
       "CAPTURE [-o FILE] [--print] [SEARCH] [--launch N] [--kernel NAME]",
       "RECORDING [--print] [--work-item X[,Y[,Z]]]"});
  parser.option("KERNEL", "FILE", request.file,
                "The kernel's file, a capture or one of its launches, or a recording to print");
  parser.option("-o,--output", "FILE", settings.output, "Save the recording here");
  add_force_option(parser, is_forced);
  parser.flag("--print", lists_history, "Show the work-item's lines, with the values that changed");
  recording::add_settings_options(parser, settings);
  add_launch_options(parser, request.launch);
  parser.flag("--debug", request.debug,
              "Run as under a debugger: unoptimised, one work-item at a time");
  parser.flag("--refuse-binaries", refuse_binaries, refuse_binaries_help);
  add_device_options(parser, choice);
  add_timeout_option(parser, timeout);
  parser.examples(record_examples);
  if (!parser.parse(words))
    return exit_ok;
  if (request.file.empty() && program.empty())
    throw parser.misuse("name a kernel file, or a program after \"--\"");

  if (program.empty() && recording::is_recording(request.file)) {
    if (!settings.output.empty() || request.launch != Launch{} ||
        settings.search.kind != recording::Search::Kind::by_id)
      throw Error(request.file + " is a recording already; it takes --print and --work-item");
    show(recording::read_recording(request.file), settings.work_item, lists_history);
    return exit_ok;
  }
  choose_launch(request.file, settings.launch_number);
  const bool is_of_capture = program.empty() && is_capture(request.file);
  const bool lacks_some = is_of_capture && lacks_launches(request.file);
  if (is_of_capture)
    program =
        capture_as_program({std::exchange(request.file, ""), std::exchange(request.launch, {})});
  if (program.empty())
    request.file = kernel_input(request.file);
  if (settings.output.empty() && !lists_history)
    throw Error("give -o FILE to save the recording, or --print to see it");

  const InterruptGuard guard;
  const TemporaryFolder folder;
  if (settings.output.empty())
    settings.output = folder.path() / "recording";
  check_outputs({request.file, request.launch}, settings.output, is_forced);
  std::optional<FoundLaunch> found;
  if (!program.empty()) {
    try {
      found = find_launch(program, request, folder.path(), choice, refuse_binaries, timeout);
    } catch (const Error& failure) {
      if (is_of_capture && failure.status() == exit_failed)
        throw Error(std::string("among the captured launches, ") + failure.what() +
                        (lacks_some ? "; the capture lacks some of the program's" : ""),
                    lacks_some ? exit_cannot_run : exit_failed);
      throw;
    }
    found->is_sure &= !lacks_some;
    choice = found->device;
  }
  request.journal = folder.path() / "journal";
  request.patience = timeout;
  Process runner = recording::recording_process(request, choice.environment());
  runner.out = Stream::inherit;
  // The runner cuts a loop off after the timeout, and must then be able to record the way there.
  if (timeout > Seconds(0))
    runner.timeout = 2 * timeout + time_for_builds;
  if (const WatchedRun run = watch_runner(runner, request.journal); run.status != exit_ok)
    return run.status;
  if (found)
    fmt::print("This is {} of the program.\n", found->title);
  show(recording::read_recording(settings.output), {}, lists_history);
  if (found && !found->is_sure)
    throw Error("the launch that was wanted may be one of those that were not captured");
  return exit_ok;
}

} // namespace cldbg
