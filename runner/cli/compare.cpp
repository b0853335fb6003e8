#include "lib/options/parser.hpp"
#include "lib/results/folder.hpp"
#include "lib/results/tables.hpp"
#include "lib/support/error.hpp"
#include "runner/cli/commands.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

constexpr std::size_t checks_shown = 100; // Of each kind of change.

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

} // namespace

int compare_command(const Words& words) {
  OptionParser parser(
      "cldbg compare",
      "Lists how two runs differ. Exits 1 if a check got worse, vanished, or is new and fails.");
  std::string old_path, new_path;
  bool all = false;
  parser.option("old", "OLD", old_path, "A result folder, or a .sum file of cldbg or GDB");
  parser.option("new", "NEW", new_path, "The same");
  parser.flag("--all", all, fmt::format("List more than {} checks of each kind", checks_shown));
  parser.examples("  cldbg compare before after\n"
                  "  cldbg compare matrix/gdb_pocl matrix/gdb-18.1_pocl\n"
                  "  cldbg compare old/gdb.sum new/gdb.sum");
  if (!parser.parse(words))
    return exit_ok;
  if (new_path.empty())
    throw Error("compare needs two runs: cldbg compare OLD NEW");

  const Run before = load_for_comparison(old_path);
  const Run after = load_for_comparison(new_path);
  const Comparison comparison = compare_runs(before, after);
  fmt::print("{}", format_comparison(comparison, before, after, all ? SIZE_MAX : checks_shown));
  return status_of(comparison, after);
}

} // namespace cldbg
