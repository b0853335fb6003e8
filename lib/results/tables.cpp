#include "lib/results/tables.hpp"

#include "lib/results/causes.hpp"
#include "lib/support/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>

namespace cldbg {
namespace {

using Row = std::vector<std::string>;
using Table = std::vector<Row>; // The first row is the heading.

constexpr std::size_t title_columns = 2;

double seconds_of(const Pair& pair) {
  double seconds = 0;
  for (const auto& job : pair.jobs)
    seconds += job.seconds;
  return seconds;
}

Table totals_table(const Run& run) {
  Table table = {{"Debugger", "Runtime", "Passed", "KFAIL", "XFAIL", "Failed", "Skipped",
                  "Really pass", "Job time"}};
  const auto titles = pair_titles(run);
  for (std::size_t at = 0; at < titles.size(); ++at) {
    const Counts counts = count(run.pairs[at]);
    Row& row = table.emplace_back(Row{titles[at].debugger, titles[at].runtime});
    for (const auto number :
         {counts[Standing::passed], counts[Verdict::kfail], counts[Verdict::xfail],
          counts[Standing::failed], counts[Standing::skipped]})
      row.push_back(std::to_string(number));
    row.push_back(counts.passing_share());
    row.push_back(fmt::format("{:.1f} s", seconds_of(run.pairs[at])));
  }
  return table;
}

// With only its heading if the run met no known cause.
Table cause_table(const Run& run) {
  CauseTotals totals;
  for (const auto& pair : run.pairs)
    add_causes(totals, pair);
  Table table = {{"Cause", "Kind", "Known failures", "Now pass"}};
  for (const auto& cause : explain_causes(run))
    table.push_back({cause.id, cause.kind, std::to_string(totals[cause.id].failing),
                     std::to_string(totals[cause.id].passing)});
  return table;
}

Table capability_table(const Run& run) {
  std::map<std::string, std::vector<Counts>> capabilities;
  for (std::size_t at = 0; at < run.pairs.size(); ++at)
    for (const auto& job : run.pairs[at].jobs)
      capabilities.try_emplace(job.capability, run.pairs.size()).first->second[at].add(job);
  Table table = {{"Capability"}};
  for (const auto& [debugger, runtime] : pair_titles(run))
    table[0].push_back(runtime.empty() ? debugger : debugger + ", " + runtime);
  for (const auto& [capability, cells] : capabilities) {
    Row& row = table.emplace_back(Row{capability});
    for (const Counts& counts : cells) {
      const std::size_t failed = counts[Standing::failed];
      row.push_back(counts.passing_share() +
                    (failed > 0 ? fmt::format(" ({} failed)", failed) : ""));
    }
  }
  return table;
}

std::string as_text(const Table& table) {
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& row : table)
    for (std::size_t at = 0; at < row.size(); ++at)
      widths[at] = std::max(widths[at], row[at].size());
  std::string text;
  for (const auto& row : table)
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::string padding(widths[at] - row[at].size(), ' ');
      text += at < title_columns ? row[at] + padding : padding + row[at];
      text += at + 1 < row.size() ? "  " : "\n";
    }
  return text;
}

std::string markdown_text(std::string_view plain) {
  std::string text;
  for (const char letter : plain)
    text.append(std::string_view("\\`*_[]<>|&~$").find(letter) != plain.npos ? 1 : 0, '\\') +=
        letter;
  return text;
}

std::string as_markdown(const Table& table, std::size_t left_aligned) {
  std::string text;
  for (const auto& row : table) {
    for (const auto& cell : row)
      text += "| " + markdown_text(cell) + " ";
    text += "|\n";
    if (&row == table.data())
      for (std::size_t at = 0; at <= row.size(); ++at)
        text += at == row.size() ? "|\n" : at < left_aligned ? "|---" : "|--:";
  }
  return text;
}

std::string format_difference(const Difference& difference, bool name_pair) {
  const auto verdict = [](const Result* result) {
    return result != nullptr ? verdict_name(result->verdict) : "none";
  };
  const Result& result = difference.latest();
  std::string text = fmt::format(
      "  {} -> {}: {}{}\n", verdict(difference.before), verdict(difference.after),
      name_pair ? "[" + difference.pair->name + "] " : "", full_name(*difference.job, result));
  if (difference.change == Change::regression || difference.is_new_failure())
    for (const auto& [key, value] : result.details)
      text += fmt::format("      {}: {}\n", key, split(value, '\n').front());
  return text;
}

} // namespace

std::string format_run_summary(const Run& run) {
  const Table causes = cause_table(run);
  std::string text = causes.size() > 1 ? as_text(causes) + "\n" : "";
  text += as_text(totals_table(run)) + describe_fixes(run);
  if (!run.merged && !run.partial.empty())
    text += "Partial run: " + run.partial + "\n";
  for (const auto& gap : gaps(run))
    text += "Incomplete: " + gap + "\n";
  if (tested_nothing(run))
    text += run.pairs.size() > 1 ? "Some pair tested nothing.\n" : "Nothing was tested.\n";
  Counts counts;
  for (const auto& pair : run.pairs)
    counts.add(pair);
  std::size_t fixed = 0;
  for (const auto& pair : run.pairs)
    for (const auto& job : pair.jobs)
      if (const Counts own = count(job); !job.green)
        fixed += own[Verdict::kpass] + own[Verdict::xpass];
  text += fmt::format("{} passed, {} failed", counts[Verdict::pass], counts.unexpected() - fixed);
  return text + (fixed > 0 ? fmt::format(", {} fixed\n", fixed) : "\n");
}

std::string format_support_table(const Run& run) {
  std::string text =
      as_markdown(totals_table(run), title_columns) + "\n" + as_markdown(capability_table(run), 1);
  for (const auto& gap : gaps(run))
    text += "\nIncomplete: " + markdown_text(gap) + "\n";
  return text;
}

std::string format_comparison(const Comparison& comparison, const Run& before, const Run& after,
                              std::size_t limit) {
  const bool name_pairs = before.pairs.size() > 1 || after.pairs.size() > 1;
  std::string text;
  std::string totals;
  auto next = comparison.differences.begin();
  for (std::size_t kind = 0; kind < change_count; ++kind) {
    const auto title = change_title(static_cast<Change>(kind));
    const std::size_t number = comparison[static_cast<Change>(kind)];
    totals += fmt::format("{} {}, ", number, title);
    if (number == 0)
      continue;
    text += fmt::format("{} ({}):\n", title, number);
    for (std::size_t at = 0; at < number; ++at, ++next)
      if (at < limit)
        text += format_difference(*next, name_pairs);
    text +=
        number > limit ? fmt::format("  and {} more; --all lists them\n\n", number - limit) : "\n";
  }
  if (const auto causes = describe_changed_causes(comparison, after); !causes.empty())
    text += "by cause:\n" + causes + "\n";
  if (const auto failures = comparison.new_failures(); failures > 0)
    text += fmt::format("New checks that fail: {}\n", failures);
  for (const Pair* pair : comparison.untested)
    text += fmt::format("Neither run passed a check{}.\n", name_pairs ? " with " + pair->name : "");
  return text + totals + fmt::format("{} unchanged\n", comparison.unchanged);
}

} // namespace cldbg
