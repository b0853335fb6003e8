#include "lib/harness/results/variables.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace cldbg {
namespace {

// KEY_OF gives nothing for a finding that is not to be counted.
template <class Key, class KeyOf>
std::map<Key, FindingCounts> count_by(std::span<const Pair> pairs, KeyOf key_of) {
  std::map<Key, FindingCounts> findings;
  for (const Pair& pair : pairs)
    for (const Job& job : pair.jobs)
      for (const Result& result : job.results) {
        const std::string_view truth = result.detail("truth");
        const std::optional<Key> key = key_of(result);
        if (truth.empty() || !key)
          continue;
        FindingCounts& counts = findings[*key];
        if (result.detail("variable").empty())
          ++counts.lines;
        else
          ++(truth == "grouped" ? counts.grouped
             : truth == "wrong" ? counts.wrong
                                : counts.missing);
      }
  return findings;
}

} // namespace

bool is_shown_rightly(const Result& result) {
  return result.detail("truth") == "right" || result.detail("truth") == "grouped";
}

// A .sum file does not keep the capability.
bool is_audit(const Job& job) {
  return job.capability == audit_capability ||
         (!job.results.empty() && (!job.results.front().detail("truth").empty() ||
                                   !job.results.front().detail("floor").empty()));
}

VariableCounts count_variables(const Pair& pair) {
  VariableCounts counts{};
  for (const Job& job : pair.jobs)
    for (const Result& result : job.results)
      if (const auto truth = std::ranges::find(truth_names, result.detail("truth"));
          truth != truth_names.end() && !result.detail("variable").empty())
        ++counts[truth - truth_names.begin()];
  return counts;
}

std::map<std::pair<std::string, std::string>, FindingCounts> count_findings(const Run& run) {
  using Key = std::pair<std::string, std::string>;
  return count_by<Key>(run.pairs, [](const Result& result) -> std::optional<Key> {
    const std::string kind(result.detail("finding"));
    if (kind.empty())
      return std::nullopt;
    return Key(result.cause.empty() ? "no known cause: " + kind : result.cause,
               result.detail("owner"));
  });
}

std::map<std::string, FindingCounts> count_losses(const Pair& pair) {
  return count_by<std::string>({&pair, 1}, [](const Result& result) {
    const std::string stage(result.detail("lost"));
    return stage.empty() ? std::nullopt : std::optional(stage);
  });
}

std::pair<Run, Run> split_audits(const Run& run) {
  std::pair<Run, Run> parts = {{.causes = run.causes}, {.causes = run.causes}};
  for (Pair pair : run.pairs) {
    std::vector<Job> audits, tests;
    for (Job& job : std::exchange(pair.jobs, {}))
      (is_audit(job) ? audits : tests).push_back(std::move(job));
    if (!tests.empty() || audits.empty())
      parts.second.pairs.emplace_back(pair).jobs = std::move(tests);
    if (!audits.empty())
      parts.first.pairs.emplace_back(pair).jobs = std::move(audits);
  }
  return parts;
}

} // namespace cldbg
