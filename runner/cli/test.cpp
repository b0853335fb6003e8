#include "lib/base/options/parser.hpp"
#include "lib/base/process/pool.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/driver/scheduler.hpp"
#include "lib/harness/driver/selection.hpp"
#include "lib/harness/known/usage.hpp"
#include "lib/harness/results/causes.hpp"
#include "lib/opencl/toolchains/debuggers.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/schedule.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

struct TestOptions {
  Selection selection;
  Matrix matrix;
  Shard shard;
  Words causes;
  std::string failed;
  std::string output;
  unsigned long long jobs = available_cores();
  unsigned long long rounds = 1;
  bool list = false;
  bool verbose = false;
};

void add_options(OptionParser& parser, TestOptions& options) {
  Matrix& matrix = options.matrix;
  parser.option("path", "PATH", options.selection.paths,
                "Kernels, .exp scripts and folders (default: cldbg's own suite)");
  parser.option("-o,--output", "DIR", options.output, "The result folder (default: cldbg-results)");
  parser.number("-j,--jobs", options.jobs, 1, 1024,
                "Run this many tests at once (default: all cores)");
  parser.option("-k,--filter", "PATTERN", options.selection.filters,
                "Run only tests whose name holds this shell pattern");
  parser.option("--exclude", "PATTERN", options.selection.excludes, "Leave out such tests");
  parser.option(
      "--shard", "I/N", [&](const std::string& text) { options.shard = parse_shard(text); },
      "Run only part I of N; 'cldbg report' merges the parts");
  parser.option("--cause", "ID", options.causes,
                "Run only the checks of this known cause; may be repeated");
  parser.option("--failed", "DIR", options.failed, "Run only the checks that failed in this run");
  parser.flag("--list", options.list, "Print the tests' names, and run nothing");
  parser.number("--repeat", options.rounds, 1, 10000,
                "Run each test N times, and fail the checks whose verdict varies");
  add_matrix_options(parser, matrix);
  parser.option("--lldb", "[CMD]", matrix.lldbs,
                "An LLDB, which runs kernel files only; may be repeated");
  parser.option("--gdbserver", "[PROGRAM]", matrix.gdbserver,
                "The board gdbserver, with this program");
  parser.flag("-v,--verbose", options.verbose, "Show every result that is not PASS");
  parser.forms(
      {"[PATH]... [OPTION]...", "--cause ID | --failed DIR [OPTION]...", "[PATH]... --list"});
  parser.examples("  cldbg test my_kernel.cl\n"
                  "  cldbg test --gdb ~/binutils-gdb/build/gdb/gdb -k vectors\n"
                  "  cldbg test --gdb build/gdb/gdb --cause gdb/rgba --fixed gdb/rgba\n"
                  "  cldbg test --gdb gdb --gdb gdb-18.1 --runtime pocl --runtime intel -o matrix\n"
                  "  cldbg test ~/binutils-gdb/gdb/testsuite/gdb.opencl");
}

std::string default_lldb() {
  const auto debuggers = installed_debuggers();
  const auto found = std::ranges::find(debuggers, &lldb_kind(), &Debugger::kind);
  return found != debuggers.end() ? found->name : "lldb";
}

// --lldb and --gdbserver need no value: a word after them that names tests is not one.
Words with_default_programs(const Words& words) {
  Words full = words;
  for (std::size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
    if (words[at] != "--lldb" && words[at] != "--gdbserver")
      continue;
    const std::string next = at + 1 < words.size() ? words[at + 1] : "-";
    if (next.starts_with('-') || (!find_program(next) && names_tests(next)))
      full[at] += "=" + (words[at] == "--lldb" ? default_lldb() : "gdbserver");
  }
  return full;
}

Focus choose_focus(const TestOptions& options, const known::Failures& failures) {
  if (!options.causes.empty() && !options.failed.empty())
    throw Error("--cause and --failed cannot be combined");
  if (!options.causes.empty())
    return Focus::on_causes(failures, options.causes);
  return options.failed.empty() ? Focus() : Focus::on_failures(options.failed);
}

// A line for each of the user's known failures that the run had no use for.
std::string describe_unused(const known::Failures& failures, const Run& run) {
  constexpr std::size_t most_lines = 20;
  known::ChecksByTest checks;
  for (const auto& pair : run.pairs)
    for (const auto& job : pair.jobs)
      for (auto& names = checks[job.name]; const auto& result : job.results)
        names.push_back(result.name);
  const auto notes = known::unused_entries(failures, checks);
  std::string text;
  for (std::size_t at = 0; at < std::min(notes.size(), most_lines); ++at)
    text += "Unused known failure: " + printable(notes[at]) + "\n";
  if (notes.size() > most_lines)
    text += fmt::format("and {} more unused known failures\n", notes.size() - most_lines);
  return text;
}

// Sets HAS_RUN once the result folder holds this run.
int run_tests(const Words& words, TestOptions& options, bool& has_run) {
  OptionParser parser("cldbg test", "Runs debugger tests, each debugger on each runtime.");
  add_options(parser, options);
  if (!parser.parse(with_default_programs(words)))
    return exit_ok;

  const known::Failures failures = known::read_failures(options.matrix.known_failures);
  const Focus focus = choose_focus(options, failures);
  Schedule schedule{.tests = focus.select(options.selection),
                    .shard = options.shard,
                    .parallel_jobs = options.jobs,
                    .rounds = options.rounds,
                    .verbose = options.verbose,
                    .focus = focus,
                    .causes = users_causes(failures)};
  keep_shard(schedule.tests, schedule.shard);
  if (options.list) {
    for (const auto& test : schedule.tests)
      fmt::print("{}\n", test.name);
    return exit_ok;
  }
  schedule.pairs = make_pairs(options.matrix, failures);

  const InterruptGuard guard;
  const ResultFolder folder = claim_output(options.output);
  const Run run = run_schedule(schedule, folder);
  has_run = true;
  if (!options.matrix.known_failures.empty() && run.partial.empty() && run.stopped.empty())
    std::fputs(describe_unused(failures, run).c_str(), stdout);
  return finish_run(run, folder);
}

} // namespace

int test_command(const Words& words) {
  prefer_debuggable_device();
  TestOptions options;
  bool has_run = false;
  try {
    return run_tests(words, options, has_run);
  } catch (const std::exception& failure) {
    const fs::path output = options.output.empty() ? default_output : options.output;
    if (!has_run && !options.list && !is_run_in(options.failed, output))
      withdraw_results(output, failure);
    throw;
  }
}

} // namespace cldbg
