#include "lib/base/options/parser.hpp"
#include "lib/base/process/interrupt.hpp"
#include "lib/base/process/process.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/observe/check/output.hpp"
#include "lib/observe/layer/guest.hpp"
#include "lib/observe/layer/saved_capture.hpp"
#include "lib/observe/recording/request.hpp"
#include "lib/opencl/dump/saved_program.hpp"
#include "lib/opencl/launch/groups.hpp"
#include "lib/opencl/launch/outcome.hpp"
#include "lib/opencl/launch/run_options.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "runner/cli/capture.hpp"
#include "runner/cli/capture_input.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/paths.hpp"
#include "runner/cli/program_check.hpp"
#include "runner/cli/watch.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

constexpr const char* run_examples =
    R"(  cldbg run scale.cl --global 4 --arg data=1,2,3,4 --arg factor=0.5 --print data
  cldbg run add.cl --global 1Mi --arg a=range:1Mi --arg b=fill:1Mi:1 --arg sum=zeros:1Mi \
      --expect sum=range:1Mi:1 --repeat 10 --device-type gpu
  cldbg run blur.cl --global 64,64 --arg in=@in.npy --arg out=zeros:4096 --save out=out.npy
  cldbg run reduce.cl --global 256 --local 64 --arg data=range:256 --check
  cldbg run --check -- ./app --size 512
  cldbg run with-launch-lines-or-a-piglit-header.cl)";

Words debug_words(const std::string& file, const DeviceChoice& choice) {
  Words words = {"cldbg", "debug"};
  if (!file.empty())
    words.push_back(file.starts_with('-') ? "./" + file : file);
  std::ranges::copy(choice.words(), std::back_inserter(words));
  return words;
}

// On a GPU the runner outlives a crash, and the runtime reports a failed kernel.
bool has_crashed_or_hung(const Journal& journal) {
  return journal.failure && journal.failure->stage == "launch" &&
         (!journal.finished ||
          journal.failure->cause.find("the kernel failed") != std::string::npos);
}

int print_report(const checks::Report& report, const RunOptions& run, const Words& debug) {
  if (run.quiet)
    fmt::print("{}\n", checks::report_json(report, debug, run.file));
  else
    fmt::print("{}{}", report.out, checks::report_text(report, debug));
  if (!report.journal.failure)
    return exit_ok;
  print_failure(*report.journal.failure);
  return report.journal.failure->status;
}

int check_launches(const checks::Request& request, const Words& debug) {
  if (is_saved_program(request.run.file))
    throw Error("--check needs the source, and " + request.run.file + " is a binary or a dump");
  return print_report(checks::run_checks(request), request.run, debug);
}

// Without a PROGRAM, RUN's file is a whole capture.
int check_guest(const Words& program, const RunOptions& run, const DeviceChoice& choice,
                Seconds timeout, bool refuse_binaries) {
  const Launch& launch = run.launch;
  if (!program.empty() &&
      run != RunOptions{.launch = {.kernel = launch.kernel, .allowed = launch.allowed},
                        .quiet = run.quiet})
    throw Error("a program makes its own launches: give no kernel file or LAUNCH with it");
  const Words host = program.empty() ? capture_as_program(run) : program;
  const TemporaryFolder folder;
  CaptureSettings settings = {
      .folder = folder.path(),
      .task = CaptureSettings::Task::check,
      .allowed = launch.allowed,
      .patience = (timeout > Seconds(0) ? timeout : checks::usual_patience).count()};
  if (!launch.kernel.empty())
    settings.kernels = {launch.kernel};
  Process guest = capturing_process(host, settings, choice, refuse_binaries);
  if (run.quiet)
    guest.out = Stream::capture;
  Words debug = debug_words(run.file, choice);
  if (refuse_binaries)
    debug.emplace_back("--refuse-binaries");
  return print_report(check_program(host, guest, settings, choice, run.file), run, debug);
}

} // namespace

int run_command(const Words& all_words) {
  Words words = all_words;
  const Words program = take_guest(words);
  RunOptions options;
  DeviceChoice choice;
  Seconds timeout{0};
  bool json = false;
  bool is_checked = false;
  bool is_forced = false;
  bool skips_uninitialised = false;
  bool refuse_binaries = false;
  OptionParser parser("cldbg run", "Builds a kernel, launches it, and checks its results.");
  parser.forms({"KERNEL [OPTION]...", "KERNEL --check [OPTION]...",
                "--check [--kernel NAME] [OPTION]... -- PROGRAM [ARGUMENT]...",
                "CAPTURE [--launch N] [--rtol X] [OPTION]..."});
  add_run_options(parser, options);
  unsigned long long launch_number = 0;
  add_launch_number_option(parser, launch_number, "Only this launch of a capture");
  add_force_option(parser, is_forced);
  add_device_options(parser, choice);
  add_timeout_option(parser, timeout);
  parser.flag("--json", json, "Print one JSON document in place of the text");
  parser.flag("--check", is_checked,
              "Fail on an invalid access, a race, an uninitialised value,\n"
              "a divergent barrier or an endless loop");
  parser.flag("--no-uninitialised", skips_uninitialised,
              "With --check: the same as --allow uninitialised");
  parser.flag("--refuse-binaries", refuse_binaries, refuse_binaries_help);
  parser.examples(run_examples);
  if (!parser.parse(words))
    return exit_ok;
  if (options.file.empty() && program.empty())
    throw parser.misuse("name a kernel file");
  if (!program.empty() && !is_checked)
    throw parser.misuse("a program needs --check. To repeat its launches, first save them:\n"
                        "  cldbg capture -o DIR -- " +
                        shell_join(program));
  if (refuse_binaries && program.empty())
    throw Error("--refuse-binaries needs a program");
  if (skips_uninitialised && !is_checked)
    throw Error("--no-uninitialised needs --check");
  if (!options.launch.allowed.empty() && !is_checked)
    throw Error("--allow needs --check");
  if (skips_uninitialised)
    options.launch.allowed.emplace_back(checks::names_of(checks::Kind::uninitialised).key);
  options.quiet = json;
  choose_launch(options.file, launch_number);
  if (launch_number > 0)
    throw Error("--launch chooses a launch of a whole capture");
  const InterruptGuard guard;
  if (!program.empty() || (is_checked && is_capture(options.file)))
    return check_guest(program, options, choice, timeout, refuse_binaries);
  if (is_capture(options.file))
    return run_capture(options, choice, timeout);
  const std::string named_file = options.file;
  options.file = kernel_input(options.file);
  check_outputs(options, "", is_forced);

  if (is_checked) {
    options.launch = with_groups_of_run(options, launches_of(options), choice.environment());
    return check_launches({options, timeout, choice.environment()},
                          debug_words(named_file, choice));
  }
  const TemporaryFolder folder;
  options.journal = folder.path() / "journal";
  Process runner{.words = runner_command(options),
                 .environment = choice.environment(),
                 .input = std::nullopt,
                 .out = json ? Stream::capture : Stream::inherit,
                 .timeout = timeout};
  // PoCL prefers what its cache holds to what a binary holds, and keeps the binary's code there.
  if (is_saved_program(options.file))
    runner.environment.merge(kernel_cache_environment(folder.path() / "cache"));
  const WatchedRun run = watch_runner(runner, options.journal);
  if (json && run.journal)
    fmt::print("{}\n", run_report_json(options.file, *run.journal, run.out));
  if (!json && run.journal && run.status == exit_failed && first_wrong_element(*run.journal) &&
      !is_saved_program(options.file)) {
    options.launch = with_groups_of_run(options, launches_of(options), choice.environment());
    fmt::print("To see how the first wrong element was written:\n  {}\n",
               recording::command_for_wrong_element(options, choice.words(), *run.journal));
  }
  if (run.journal && has_crashed_or_hung(*run.journal) && !is_saved_program(options.file))
    fmt::print(stderr,
               "To find an invalid access or an endless loop, and see the way there:\n  {}\n",
               recording::command_for_fault(options, choice.words(), timeout));
  return run.status;
}

} // namespace cldbg
