#include "lib/harness/results/tables.hpp"

#include "lib/base/support/text.hpp"
#include "lib/harness/results/causes.hpp"
#include "lib/harness/results/variables.hpp"

#include <algorithm>
#include <fmt/ranges.h>
#include <map>
#include <numeric>
#include <set>

namespace cldbg {
namespace {

using Row = std::vector<std::string>;
using Table = std::vector<Row>; // The first row is the heading.

constexpr const char* grouped_title = "In group's array";
constexpr std::size_t title_columns = 2;
constexpr std::size_t max_support_columns = 6;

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

std::string count_and_share(std::size_t count, std::size_t whole) {
  return whole == 0 ? "0" : fmt::format("{} ({})", count, format_share(count, whole));
}

// Only PoCL has arrays for the group, so their column is shown only where there are some.
Table without_unused_groups(Table table, const Run& audits) {
  if (std::ranges::any_of(audits.pairs, [](const Pair& pair) {
        return count_variables(pair)[static_cast<int>(Truth::grouped)] > 0;
      }))
    return table;
  const auto column = std::ranges::find(table[0], grouped_title) - table[0].begin();
  for (Row& row : table)
    row.erase(row.begin() + column);
  return table;
}

Table variable_table(const Run& audits) {
  Table table = {{"Debugger", "Runtime", "Right", grouped_title, "Wrong", "Missing", "Undecided"}};
  const auto titles = pair_titles(audits);
  for (std::size_t at = 0; at < titles.size(); ++at) {
    const VariableCounts counts = count_variables(audits.pairs[at]);
    Row& row = table.emplace_back(Row{titles[at].debugger, titles[at].runtime});
    for (const std::size_t count : counts)
      row.push_back(count_and_share(count, std::reduce(counts.begin(), counts.end())));
  }
  return without_unused_groups(std::move(table), audits);
}

// With only its heading if the audits found nothing.
Table finding_table(const Run& audits) {
  Table table = {{"Cause", "Owner", grouped_title, "Wrong", "Missing", "Stops and backtraces"}};
  for (const auto& [cause, counts] : count_findings(audits))
    table.push_back({cause.first, cause.second, std::to_string(counts.grouped),
                     std::to_string(counts.wrong), std::to_string(counts.missing),
                     std::to_string(counts.lines)});
  return without_unused_groups(std::move(table), audits);
}

// With only its heading if no stage is known.
Table loss_table(const Run& audits) {
  Table table = {{"Lost in", "Runtime", "Values", "Lines"}};
  const auto titles = pair_titles(audits);
  for (std::size_t at = 0; at < titles.size(); ++at)
    for (const auto& [stage, counts] : count_losses(audits.pairs[at]))
      table.push_back({stage, titles[at].runtime, std::to_string(counts.wrong + counts.missing),
                       std::to_string(counts.lines)});
  return table;
}

// One pair's shares, or those of several pairs that agree in every capability.
struct SupportColumn {
  Row debuggers, runtimes; // One of the two has a single name.
  std::map<std::string, std::string> shares;

  std::string family() const { return debuggers[0].substr(0, debuggers[0].find(' ')); }

  bool absorb(const SupportColumn& other) {
    if (shares != other.shares || family() != other.family())
      return false;
    if (runtimes == other.runtimes)
      debuggers.push_back(other.debuggers[0]);
    else if (debuggers == other.debuggers)
      runtimes.push_back(other.runtimes[0]);
    else
      return false;
    return true;
  }
};

SupportColumn support_column(const Pair& pair, const PairTitle& title) {
  std::map<std::string, Counts> capabilities;
  for (const auto& job : pair.jobs)
    capabilities[job.capability].add(job);
  SupportColumn column{{title.debugger}, {title.runtime}};
  for (const auto& [capability, counts] : capabilities) {
    const std::size_t failed = counts[Standing::failed];
    column.shares[capability] =
        counts.passing_share() + (failed > 0 ? fmt::format(" ({} failed)", failed) : "");
  }
  return column;
}

// The columns of each table: a few, and all of one kind of debugger.
std::vector<std::vector<SupportColumn>> support_columns(const Run& run) {
  std::map<std::string, std::vector<SupportColumn>> families;
  const auto titles = pair_titles(run);
  for (std::size_t at = 0; at < titles.size(); ++at) {
    SupportColumn column = support_column(run.pairs[at], titles[at]);
    auto& family = families[column.family()];
    if (std::ranges::none_of(family, [&](SupportColumn& known) { return known.absorb(column); }))
      family.push_back(std::move(column));
  }
  std::vector<std::vector<SupportColumn>> tables;
  for (auto& [name, columns] : families)
    for (std::size_t at = 0; at < columns.size(); ++at) {
      if (at % max_support_columns == 0)
        tables.emplace_back();
      tables.back().push_back(std::move(columns[at]));
    }
  return tables;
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

std::string joined(const Row& names) {
  return fmt::format("{}", fmt::join(names, ", "));
}

// A capability that is complete in every column, or tested in none, is named below the table.
std::string capability_table(const std::vector<SupportColumn>& columns,
                             const std::set<std::string>& capabilities) {
  Table table = {{"Capability"}, {"on"}};
  for (const SupportColumn& column : columns) {
    table[0].push_back(joined(column.debuggers));
    table[1].push_back(joined(column.runtimes));
  }
  Row complete, untested;
  for (const std::string& capability : capabilities) {
    Row row = {capability};
    for (const SupportColumn& column : columns)
      row.push_back(column.shares.contains(capability) ? column.shares.at(capability) : "-");
    if (std::count(row.begin() + 1, row.end(), "100%") == std::ssize(columns))
      complete.push_back(capability);
    else if (std::count(row.begin() + 1, row.end(), "-") == std::ssize(columns))
      untested.push_back(capability);
    else
      table.push_back(std::move(row));
  }
  std::string text = as_markdown(table, 1);
  if (!complete.empty())
    text += "\nAll checks pass: " + markdown_text(joined(complete)) + ".\n";
  if (!untested.empty())
    text += "\nNot tested: " + markdown_text(joined(untested)) + ".\n";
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
  const auto [audits, tests] = split_audits(run);
  std::string text;
  for (const Table& causes : {finding_table(audits), loss_table(audits), cause_table(tests)})
    text += causes.size() > 1 ? as_text(causes) + "\n" : "";
  if (!audits.pairs.empty())
    text += as_text(variable_table(audits));
  if (audits.pairs.empty() || !tests.pairs.empty())
    text +=
        (audits.pairs.empty() ? "" : "\n") + as_text(totals_table(tests)) + describe_fixes(tests);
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
  const auto [audits, tests] = split_audits(run);
  std::set<std::string> capabilities;
  for (const auto& pair : tests.pairs)
    for (const auto& job : pair.jobs)
      capabilities.insert(job.capability);
  std::string text;
  if (!audits.pairs.empty())
    text += "Variables, against what the device recorded:\n\n" +
            as_markdown(variable_table(audits), title_columns);
  for (const Table& findings : {finding_table(audits), loss_table(audits)})
    text += findings.size() > 1 ? "\n" + as_markdown(findings, title_columns) : "";
  if (!audits.pairs.empty() && !tests.pairs.empty())
    text += "\nExpressions and commands, against written expectations:\n\n";
  if (audits.pairs.empty() || !tests.pairs.empty())
    text += as_markdown(totals_table(tests), title_columns);
  for (const auto& columns : support_columns(tests))
    text += "\n" + capability_table(columns, capabilities);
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
