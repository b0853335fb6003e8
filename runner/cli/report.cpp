#include "lib/base/options/parser.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/harness/results/folder.hpp"
#include "lib/harness/results/html.hpp"
#include "lib/harness/results/merge.hpp"
#include "lib/harness/results/tables.hpp"
#include "runner/cli/commands.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

struct ReportOptions {
  Words inputs;
  std::string output, against;
  bool markdown = false;
};

bool parse(const Words& words, ReportOptions& options) {
  OptionParser parser("cldbg report", "Merges shards and pairs into one result folder.");
  parser.option("dir", "DIR", options.inputs, "Result folders, or .sum files");
  parser.option("-o,--output", "DIR", options.output,
                "Write the merged results and index.html here");
  parser.option("--against", "OLD", options.against,
                "Show in index.html what changed since this run");
  parser.flag("--markdown", options.markdown, "Print the support table as Markdown");
  parser.forms({"DIR... [-o DIR [--against OLD]]", "DIR... --markdown"});
  parser.examples("  cldbg report shard-* -o whole\n"
                  "  cldbg report after --against before -o changes\n"
                  "  cldbg report matrix --markdown");
  if (!parser.parse(words))
    return false;
  if (options.inputs.empty())
    throw parser.misuse("report needs a result folder");
  if (!options.against.empty() && options.output.empty())
    throw Error("--against needs -o; 'cldbg compare' prints the changes");
  if (!options.against.empty() && is_run_in(options.against, options.output))
    throw Error("-o: '" + options.output +
                "' is the run that --against names; name another folder");
  return true;
}

bool reads_output(const ReportOptions& options) {
  return std::ranges::any_of(
      options.inputs, [&](const std::string& input) { return is_run_in(input, options.output); });
}

void save(Run& run, const ReportOptions& options) {
  std::optional<EarlierRun> earlier;
  if (!options.against.empty()) {
    earlier = {options.against, load_run(options.against)};
    earlier->comparison = compare_runs(earlier->run, run);
  }
  const ResultFolder folder = ResultFolder::claim(options.output);
  if (!reads_output(options)) // The logs of an input are read only as they are copied.
    folder.clear();
  folder.save(run, earlier ? &*earlier : nullptr);
}

} // namespace

int report_command(const Words& words) {
  ReportOptions options;
  Run run;
  try {
    if (!parse(words, options))
      return exit_ok;
    for (const auto& input : options.inputs)
      merge_run(run, load_run(input), input);
    if (!options.output.empty())
      save(run, options);
  } catch (const std::exception& failure) {
    if (!reads_output(options) && !is_run_in(options.against, options.output))
      withdraw_results(options.output, failure);
    throw;
  }
  if (!options.output.empty() && !options.markdown)
    fmt::print("Results: {}\n",
               (fs::path(options.output) / "index.html").lexically_normal().string());
  fmt::print("{}", options.markdown ? format_support_table(run) : format_run_summary(run));
  return exit_status(run);
}

} // namespace cldbg
