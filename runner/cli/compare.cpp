#include "lib/base/options/parser.hpp"
#include "lib/base/process/interrupt.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/results/folder.hpp"
#include "lib/harness/results/tables.hpp"
#include "lib/observe/layer/guest.hpp"
#include "lib/observe/layer/saved_capture.hpp"
#include "lib/observe/recording/comparison.hpp"
#include "lib/observe/recording/file.hpp"
#include "runner/cli/capture.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/compare_captures.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

constexpr std::size_t checks_shown = 100;   // Of each kind of change.
constexpr std::size_t work_items_shown = 2; // Of each statement.

Run load_for_comparison(const std::string& path) {
  Run run = load_run(path);
  if (std::ranges::all_of(run.pairs, [](const Pair& pair) { return pair.jobs.empty(); }))
    throw Error(path + ": the run has no results");
  for (const auto& gap : gaps(run))
    fmt::print(stderr, "cldbg: {} is incomplete: {}\n", path, gap);
  if (!run.partial.empty())
    fmt::print(stderr, "cldbg: {} is partial: {}\n", path, run.partial);
  return run;
}

int status_of(const Comparison& comparison, const Run& after) {
  if (comparison.is_worse())
    return exit_failed;
  if (!comparison.untested.empty())
    return exit_cannot_run;
  return after.stopped.empty() ? exit_ok : exit_failed;
}

int compare_two_recordings(const std::string& path_a, const std::string& path_b,
                           const Tolerance& tolerance, bool all) {
  const recording::Recording a = recording::read_recording(path_a);
  const recording::Recording b = recording::read_recording(path_b);
  recording::RecordingComparison comparison;
  try {
    comparison = compare_recordings(a, b, tolerance);
  } catch (const Error& refusal) {
    throw Error(printable(
        fmt::format("cannot compare {} (A) with {} (B): {}", path_a, path_b, refusal.what())));
  }
  const auto print = [](const std::string& line) { fmt::print("{}\n", line); };
  print(printable(fmt::format("A is {}, from {}.", path_a, describe_device(a.device))));
  print(printable(fmt::format("B is {}, from {}.", path_b, describe_device(b.device))));
  list_partings(a, comparison, all ? SIZE_MAX : work_items_shown, print);
  if (comparison.has_unknown_ending)
    return exit_cannot_run;
  if (!comparison.partings.empty() || !comparison.endings.empty())
    return exit_failed;
  return comparison.cut_short > 0 ? exit_cannot_run : exit_ok;
}

int compare_with_program(const std::string& capture, const Words& program,
                         const DeviceChoice& choice, const Tolerance& tolerance) {
  launches_in(capture); // A capture that cannot serve is refused before the program runs.
  const InterruptGuard guard;
  const TemporaryFolder folder;
  CaptureLog(folder.path()).create();
  CaptureSettings settings = selection_of(capture);
  settings.folder = folder.path();
  const ProcessResult result = run_process(capturing_process(program, settings, choice, false));
  if (!result.ok())
    fmt::print(stderr, "cldbg: {} {}\n", program[0], result.describe());
  Words again = choice.words();
  again.emplace_back("--");
  again.insert(again.end(), program.begin(), program.end());
  fmt::print("A is {}, and B is this run of the program.\n", capture);
  const int status = compare_captures({capture}, {folder.path(), again}, tolerance);
  if (status == exit_ok && result.signal != 0)
    throw Error("the launches agree, but " + program[0] + " " + result.describe());
  return status;
}

} // namespace

int compare_command(const Words& all_words) {
  Words words = all_words;
  const Words program = take_guest(words);
  OptionParser parser(
      "cldbg compare",
      "Lists how two runs differ. Exits 1 if a check got worse, vanished, or is new and fails.\n"
      "For two recordings, it names the statements where they part, and exits 1 if there is one.\n"
      "For two captures, it names the first launch and buffer where they part.");
  std::string old_path, new_path;
  bool all = false;
  parser.option("old", "OLD", old_path,
                "A result folder, a .sum file of cldbg or GDB, a recording or a capture");
  parser.option("new", "NEW", new_path, "The same");
  parser.flag("--all", all,
              fmt::format("List more than {} checks of each kind, or each work-item's values",
                          checks_shown));
  Tolerance tolerance;
  add_tolerance_options(parser, tolerance);
  DeviceChoice choice;
  parser.option("--runtime", "R", choice.runtime, "The only runtime that a PROGRAM sees");
  parser.forms({"OLD NEW [--all]", "RECORDING RECORDING [--ulp N] [--all]",
                "CAPTURE CAPTURE [--rtol X]", "CAPTURE [--rtol X] -- PROGRAM [ARGUMENT]..."});
  parser.examples("  cldbg compare before after\n"
                  "  cldbg compare matrix/gdb_pocl matrix/gdb-18.1_pocl\n"
                  "  cldbg compare old/gdb.sum new/gdb.sum\n"
                  "  cldbg compare cpu.rec gpu.rec --ulp 4\n"
                  "  cldbg compare right-run -- ./app --size 512");
  if (!parser.parse(words))
    return exit_ok;
  if (!program.empty() && (!is_capture(old_path) || !new_path.empty()))
    throw parser.misuse("a program is compared with one capture");
  if (!program.empty())
    return compare_with_program(old_path, program, choice, tolerance);
  if (new_path.empty())
    throw parser.misuse("compare needs two runs, two recordings or two captures");
  if (!choice.runtime.empty())
    throw Error("--runtime is only for a program after \"--\"");
  if (is_capture(old_path) != is_capture(new_path))
    throw Error(fmt::format("{} is a capture, and {} is none",
                            is_capture(old_path) ? old_path : new_path,
                            is_capture(old_path) ? new_path : old_path));
  if (is_capture(old_path)) {
    fmt::print("A is {}, and B is {}.\n", old_path, new_path);
    return compare_captures({old_path}, {new_path}, tolerance);
  }
  if (recording::is_recording(old_path) || recording::is_recording(new_path))
    return compare_two_recordings(old_path, new_path, tolerance, all);
  if (tolerance != Tolerance{})
    throw Error("--ulp is only for two recordings or captures, as are --tolerance and --rtol");

  const Run before = load_for_comparison(old_path);
  const Run after = load_for_comparison(new_path);
  const Comparison comparison = compare_runs(before, after);
  fmt::print("{}", format_comparison(comparison, before, after, all ? SIZE_MAX : checks_shown));
  return status_of(comparison, after);
}

} // namespace cldbg
