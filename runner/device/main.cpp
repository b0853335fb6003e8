// The general runner. cldbg's commands watch over it; a debugger starts it directly.
#include "lib/base/options/parser.hpp"
#include "lib/base/support/output.hpp"
#include "lib/observe/check/passes.hpp"
#include "lib/observe/layer/saved_capture.hpp"
#include "lib/opencl/dump/specialisation.hpp"
#include "lib/opencl/launch/numbers.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "runner/device/builder.hpp"
#include "runner/device/capture_run.hpp"
#include "runner/device/checking.hpp"
#include "runner/device/recorder.hpp"
#include "runner/device/runner.hpp"

#include <csignal>
#include <fmt/core.h>
#include <pthread.h>
#include <sys/resource.h>

namespace cldbg {
namespace {

struct RunnerOptions : RunOptions {
  CheckSettings check = {.patience = checks::usual_patience};
  bool lists_devices = false;
  bool describes_device = false;
  BuildRequest build;
  recording::Settings record;
};

bool parse(const std::vector<std::string>& words, RunnerOptions& options) {
  OptionParser parser("cldbg-runner", "Builds and launches a kernel in this process.");
  add_runner_options(parser, options);
  parser.flag("--list-devices", options.lists_devices, "Only print the facts of every device");
  parser.flag("--describe-device", options.describes_device, "Only print the chosen device's");
  parser.option("--save-build", "DIR", options.build.folder,
                "Leave the binary and the facts of its build here, in place of results");
  parser.flag("--debug-info", options.build.debug_info,
              "With --save-build: add debug information to an optimised build");
  parser.flag("--no-launch", options.build.no_launch,
              "With --save-build: get the launches' code without running it");
  parser.option("--specialise", "NAME", request_specialisation,
                "With --save-build: also get the code for this group size");
  parser.option("--record", "FILE", options.record.output,
                "Leave a recording here, in place of results");
  recording::add_settings_options(parser, options.record);
  parser.repeatable(
      "--breakpoint", "OFFSET:CONDITION",
      [&](const std::string& text) {
        const std::size_t colon = text.find(':');
        options.record.search.breakpoints.push_back(
            {static_cast<std::uint32_t>(parse_count(text.substr(0, colon), 1, "--breakpoint")),
             colon == text.npos ? "" : text.substr(colon + 1)});
      },
      "With --record: note where this breakpoint stops. With --if '', search for such a stop");
  parser.option("--check", "DIR", options.check.folder,
                "Check the launches, and leave the findings here");
  parser.option(
      "--patience", "SECONDS",
      [&](const std::string& text) {
        options.check.patience = Seconds(parse_distance(text, "--patience"));
      },
      "With --check or --record: cut a launch's loops off after this long");
  parser.examples("  gdb --args cldbg-runner --debug blur.cl --arg image=random:256");
  return parser.parse(words);
}

// The last line of standard error is the cause of a failure, which the reader puts in its words.
int print_devices(bool only_chosen) {
  try {
    for (const DeviceFacts& facts : describe_devices(only_chosen))
      fmt::print("{}", format_device_facts(facts));
    return exit_ok;
  } catch (const Error& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return exit_cannot_run;
  }
}

// A runtime's group function may take one frame of many megabytes, and so jump over the usual guard
// of one page into other memory. With this guard it crashes. A guard costs only address space.
void widen_stack_guards() {
  rlimit address_space = {};
  pthread_attr_t settings;
  if (getrlimit(RLIMIT_AS, &address_space) != 0 || address_space.rlim_cur != RLIM_INFINITY ||
      pthread_getattr_default_np(&settings) != 0)
    return;
  pthread_attr_setguardsize(&settings, std::size_t{1} << 30);
  pthread_setattr_default_np(&settings);
  pthread_attr_destroy(&settings);
}

// A handler runs on the stack of the thread that faults. So if SIGSEGV ends the runner and the
// journal lacks the handler's note, that stack had overflowed.
void note_faults_in(const JournalWriter& journal) {
  static const JournalWriter* noted = nullptr;
  noted = &journal;
  struct sigaction action = {};
  action.sa_handler = [](int signal) {
    noted->note_handled_fault();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  sigaction(SIGSEGV, &action, nullptr);
}

std::optional<Failure> work(const RunnerOptions& options, StagedJournal& journal) {
  try {
    Workload workload(options, journal);
    if (!options.journal.empty())
      note_faults_in(journal);
    Checking checking(workload, options.launch, journal, options.check);
    std::optional<Failure> failure;
    if (is_capture(options.file))
      failure = repeat_capture(workload, options, journal);
    else if (!options.record.output.empty())
      record_launch(workload, options, journal, options.record, options.check.patience);
    else if (options.stop_before > 0)
      run_after_trap(workload, options, journal, options.stop_before);
    else if (!options.build.folder.empty())
      save_build(workload, options, journal, options.build);
    else
      failure = run_launches(workload, options, journal, options.quiet,
                             options.check.folder.empty() ? nullptr : &checking);
    require_output_written();
    return failure;
  } catch (const std::exception& thrown) {
    return failure_of(journal.stage(), thrown);
  }
}

int run_runner(const std::vector<std::string>& words) {
  RunnerOptions options;
  if (!parse(words, options))
    return exit_ok;
  use_writable_kernel_cache();
  if (options.lists_devices || options.describes_device)
    return print_devices(options.describes_device);
  if (options.file.empty())
    throw Error("name a kernel file");
  widen_stack_guards();
  static StagedJournal journal(options.journal); // A handler of signals refers to it.
  std::optional<Failure> failure = work(options, journal);
  if (failure) {
    blame_full_cache(*failure);
    print_failure(*failure);
  }
  journal.finish(failure);
  return failure ? failure->status : exit_ok;
}

} // namespace
} // namespace cldbg

int main(int argc, char** argv) {
  try {
    return cldbg::run_runner({argv + 1, argv + argc});
  } catch (const std::exception& thrown) {
    cldbg::print_failure(cldbg::failure_of("launch", thrown));
    return cldbg::exit_cannot_run;
  }
}
