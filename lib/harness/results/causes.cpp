#include "lib/harness/results/causes.hpp"

#include "lib/base/support/utf8.hpp"
#include "lib/harness/known/failures.hpp"

#include <algorithm>
#include <fmt/ranges.h>

namespace cldbg {
namespace {

CauseNote note_of(const known::Cause& cause, const std::string& id) {
  return {id,
          cause.owner ? owner_name(*cause.owner) : "",
          cause.kind,
          cause.scope(),
          printable(cause.explanation),
          printable(cause.reproducer())};
}

// The cause that excuses the result, or would if it were not declared fixed.
std::string cause_of(const Result* result) {
  if (result == nullptr)
    return "";
  return result->cause.empty() ? std::string(result->detail("fixed")) : result->cause;
}

std::string checks(std::size_t count) {
  return fmt::format("{} check{}", count, count == 1 ? "" : "s");
}

std::string describe_fix(const std::string& cause, const std::string& where,
                         const CauseTotal& total) {
  const std::size_t wrong = total.failing - total.lucky + total.broken;
  const std::string figures = fmt::format("{}{} passes {} of {}.", cause, where, total.passing,
                                          checks(total.passing + wrong));
  if (total.broken > 0)
    return fmt::format("Declared fixed, but is not: {}\n", figures);
  if (wrong > 0)
    return fmt::format("Partly fixed: {}\n", figures);
  if (total.is_declared_fixed)
    return fmt::format("Fixed, as declared: {}\n", figures);
  return fmt::format("Fixed: {} To expect that, add --fixed {}\n", figures, cause);
}

// How many checks of one cause had each kind of change.
using Changes = std::array<std::size_t, change_count>;

std::string describe_changes(const Changes& changes, const CauseTotal& now) {
  const auto number = [&](Change change) { return changes[static_cast<int>(change)]; };
  const std::size_t failing = now.failing - now.lucky + now.broken;
  std::vector<std::string> parts;
  if (number(Change::fix) > 0 && number(Change::regression) + number(Change::vanished) == 0)
    parts.emplace_back(failing == 0 ? "fixed" : "partly fixed");
  for (const auto& [count, words] : {std::pair{number(Change::fix), "now passing"},
                                     {number(Change::regression), "worse"},
                                     {number(Change::vanished), "vanished"},
                                     {number(Change::added), "new"},
                                     {number(Change::other), "otherwise changed"},
                                     {failing, "failing"}})
    if (count > 0)
      parts.push_back(checks(count) + " " + words);
  return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace

std::vector<CauseNote> explain_causes(const Run& run) {
  std::map<std::string, Verdict> verdicts;
  for (const auto& pair : run.pairs)
    for (const auto& job : pair.jobs)
      for (const auto& result : job.results)
        if (const auto cause = cause_of(&result); !cause.empty())
          verdicts.emplace(cause, result.verdict);
  if (verdicts.empty())
    return {};

  const known::Failures own = known::read_failures({});
  std::vector<CauseNote> notes;
  for (const auto& [id, verdict] : verdicts) {
    const bool is_runtimes = verdict == Verdict::xfail || verdict == Verdict::xpass;
    if (const auto kept = std::ranges::find(run.causes, id, &CauseNote::id);
        kept != run.causes.end())
      notes.push_back(*kept);
    else if (const known::Cause* cause = own.find_cause(id))
      notes.push_back(note_of(*cause, id));
    else
      notes.push_back({id, is_runtimes ? "runtime" : "debugger"});
  }
  return notes;
}

std::vector<CauseNote> users_causes(const known::Failures& failures) {
  const known::Failures own = known::read_failures({});
  std::vector<CauseNote> notes;
  for (const auto& cause : failures.causes) {
    const known::Cause* same = own.find_cause(cause.id);
    if (same == nullptr || note_of(*same, cause.id) != note_of(cause, cause.id))
      notes.push_back(note_of(cause, printable(cause.id)));
  }
  return notes;
}

void add_causes(CauseTotals& totals, const Pair& pair) {
  for (const auto& job : pair.jobs)
    for (const auto& result : job.results) {
      const std::string cause = cause_of(&result);
      if (cause.empty())
        continue;
      CauseTotal& total = totals[cause];
      const Standing is = standing(result.verdict);
      total.failing += is == Standing::known_failure ? 1 : 0;
      total.lucky += is == Standing::known_failure && !result.detail("luck").empty() ? 1 : 0;
      total.passing += is == Standing::passed ? 1 : 0;
      total.broken += is == Standing::failed ? 1 : 0;
      total.is_declared_fixed = total.is_declared_fixed || result.cause.empty();
    }
}

std::string describe_fixes(const Run& run) {
  std::string text;
  for (const auto& pair : run.pairs) {
    CauseTotals totals;
    add_causes(totals, pair);
    for (const auto& [cause, total] : totals)
      if (total.passing > 0 || total.is_declared_fixed)
        text += describe_fix(cause, run.pairs.size() > 1 ? " on " + pair.name : "", total);
  }
  return text;
}

std::string describe_changed_causes(const Comparison& comparison, const Run& after) {
  std::map<std::string, std::map<std::string, Changes>> by_pair;
  for (const auto& difference : comparison.differences) {
    const std::string later = cause_of(difference.after);
    if (const auto cause = later.empty() ? cause_of(difference.before) : later; !cause.empty())
      ++by_pair[difference.pair->name][cause][static_cast<int>(difference.change)];
  }
  std::string text;
  for (const auto& [name, causes] : by_pair) {
    CauseTotals now;
    if (const auto pair = std::ranges::find(after.pairs, name, &Pair::name);
        pair != after.pairs.end())
      add_causes(now, *pair);
    const std::string where = after.pairs.size() > 1 ? "[" + name + "] " : "";
    for (const auto& [cause, changes] : causes)
      text += fmt::format("  {}{}: {}\n", where, cause, describe_changes(changes, now[cause]));
  }
  return text;
}

} // namespace cldbg
