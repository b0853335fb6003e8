#include "runner/cli/capture_input.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/observe/layer/saved_capture.hpp"
#include "lib/opencl/launch/groups.hpp"
#include "runner/cli/capture.hpp"
#include "runner/cli/paths.hpp"
#include "runner/cli/watch.hpp"

#include <fmt/core.h>

namespace cldbg {
namespace {

void refuse_options_of_one_launch(const RunOptions& run) {
  const Launch of_all = {.kernel = run.launch.kernel,
                         .build = run.launch.build,
                         .tolerance = run.launch.tolerance,
                         .allowed = run.launch.allowed};
  if (run.launch != of_all || !run.prints.empty() || !run.saves.empty() || run.repeat > 1)
    throw Error(run.file + " is a whole capture. Sizes, --arg, --expect, --print, --save and "
                           "--repeat are for one launch: choose it with --launch N");
  launches_in(run.file, run.launch.kernel);
}

// The default one, for a capture whose log does not say.
DeviceChoice device_of(const fs::path& capture) {
  DeviceChoice choice;
  for (const auto& [kind, subject, detail] : CaptureLog(capture).entries())
    if (kind == "runtime")
      choice.runtime = detail;
    else if (kind == "device" && choice.runtime.empty())
      choice = {.platform = subject, .device = detail};
  return choice;
}

// Both recordings get the groups of this run, as another runtime may choose others.
void suggest_recordings(const RunOptions& run, const CapturedLaunch& launch,
                        const std::string& element, const DeviceChoice& here) {
  RunOptions one = {.file = launch.file.parent_path(), .launch = {.build = run.launch.build}};
  const RunOptions question = {.file = launch.file, .launch = one.launch};
  one.launch = with_groups_of_run(question, launches_of(question), here.environment());
  const auto record = [&](const DeviceChoice& device, const char* output) {
    return "cldbg record " + shell_join(run_words(one)) + " " +
           shell_join({"--wrote", element, "-o", output}) +
           (device.words().empty() ? "" : " " + shell_join(device.words()));
  };
  const std::string on_this_device = record(here, "repeated.rec");
  one.launch.build = {};
  fmt::print("To see where the two part, record it on the capture's device and on this one:\n"
             "  {}\n  {}\n  cldbg compare captured.rec repeated.rec\n",
             record(device_of(run.file), "captured.rec"), on_this_device);
}

} // namespace

Words capture_as_program(RunOptions run) {
  refuse_options_of_one_launch(run);
  report_omissions(CaptureLog(run.file), {});
  run.as_program = run.quiet = true;
  run.launch.allowed.clear(); // The layer judges.
  return runner_command(run);
}

int run_capture(RunOptions run, const DeviceChoice& choice, Seconds timeout) {
  refuse_options_of_one_launch(run);
  report_omissions(CaptureLog(run.file), {});
  const TemporaryFolder folder;
  run.journal = folder.path() / "journal";
  const WatchedRun watched = watch_runner({.words = runner_command(run),
                                           .environment = choice.environment(),
                                           .input = std::nullopt,
                                           .out = run.quiet ? Stream::capture : Stream::inherit,
                                           .timeout = timeout},
                                          run.journal);
  if (!watched.journal)
    return watched.status;
  const Journal& journal = *watched.journal;
  const std::vector<CapturedLaunch> launches = launches_in(run.file, run.launch.kernel);
  if (const std::size_t done = journal.launches_json.size();
      done < launches.size() && journal.stage != "platform")
    fmt::print(stderr, "cldbg: that was {}, in {}\n", launches[done].title(),
               launches[done].file.parent_path().string());
  if (run.quiet)
    fmt::print("{}\n", run_report_json(run.file, journal, watched.out));
  else if (const auto wrong = first_wrong_element(journal);
           wrong && launches[wrong->launch - 1].file.extension() == ".cl")
    suggest_recordings(run, launches[wrong->launch - 1], wrong->name, choice);
  return watched.status;
}

} // namespace cldbg
