#include "lib/harness/results/variables.hpp"

#include <algorithm>
#include <utility>

namespace cldbg {

// A .sum file does not keep the capability.
bool is_audit(const Job& job) {
  return job.capability == audit_capability ||
         (!job.results.empty() && !job.results.front().detail("truth").empty());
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
  std::map<std::pair<std::string, std::string>, FindingCounts> findings;
  for (const Pair& pair : run.pairs)
    for (const Job& job : pair.jobs)
      for (const Result& result : job.results) {
        const std::string kind(result.detail("finding"));
        if (kind.empty())
          continue;
        const std::string cause = result.cause.empty() ? "no known cause: " + kind : result.cause;
        FindingCounts& counts = findings[{cause, std::string(result.detail("owner"))}];
        if (result.detail("variable").empty())
          ++counts.lines;
        else
          ++(result.detail("truth") == "wrong" ? counts.wrong : counts.missing);
      }
  return findings;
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
