#include "lib/options/parser.hpp"
#include "lib/results/folder.hpp"
#include "lib/results/merge.hpp"
#include "lib/results/tables.hpp"
#include "lib/support/error.hpp"
#include "lib/support/files.hpp"
#include "runner/cli/commands.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

bool lies_in(const fs::path& path, const fs::path& folder) {
  return *fs::relative(path, folder).begin() != "..";
}

} // namespace

int report_command(const Words& words) {
  OptionParser parser("cldbg report", "Merges shards and pairs into one result folder.");
  Words inputs;
  std::string output, against;
  bool markdown = false;
  parser.option("dir", "DIR", inputs, "Result folders, or .sum files");
  parser.option("-o,--output", "DIR", output, "Write the merged results and index.html here");
  parser.option("--against", "OLD", against, "Show in index.html what changed since this run");
  parser.flag("--markdown", markdown, "Print the support table as Markdown");
  parser.examples("  cldbg report shard-* -o whole\n"
                  "  cldbg report after --against before -o changes\n"
                  "  cldbg report matrix --markdown");
  if (!parser.parse(words))
    return exit_ok;
  if (inputs.empty())
    throw Error("report needs a result folder: cldbg report DIR... -o DIR");
  if (!against.empty() && output.empty())
    throw Error("--against needs -o; 'cldbg compare' prints the changes");

  Run run;
  for (const auto& input : inputs)
    merge_run(run, load_run(input), input);
  if (!output.empty()) {
    const Run before = against.empty() ? Run() : load_run(against);
    const Comparison comparison = against.empty() ? Comparison() : compare_runs(before, run);
    const ResultFolder folder = ResultFolder::claim(output);
    // The logs of an input are read only as they are copied.
    if (std::ranges::none_of(inputs, [&](const auto& input) { return lies_in(input, output); }))
      folder.clear();
    folder.save(run, against.empty() ? nullptr : &comparison);
    if (!markdown)
      fmt::print("Results: {}\n", (folder.path() / "index.html").string());
  }
  fmt::print("{}", markdown ? format_support_table(run) : format_run_summary(run));
  return exit_status(run);
}

} // namespace cldbg
