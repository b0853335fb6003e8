#include "lib/observe/check/tally.hpp"

#include <algorithm>

namespace cldbg::checks {

void Tally::add(const LaunchFinding& finding) {
  const auto known =
      std::ranges::find_if(findings, [&](const Finding& it) { return is_same_fault(it, finding); });
  if (known == findings.end())
    findings.push_back(finding);
  else
    known->count += finding.count;
}

void Tally::add(const Gap& gap) {
  const auto known = std::ranges::find(gaps, gap.kind, &Gap::kind);
  if (known == gaps.end())
    gaps.push_back(gap);
  else if (known->is_allowed)
    *known = gap;
}

void Tally::add(const CheckedLaunch& launch) {
  for (const Finding& finding : launch.results.findings)
    add(LaunchFinding{finding, launch.kernel, launch.number, launch.words});
  for (const Gap& gap : launch.results.gaps)
    add(gap);
  ++launch_count;
}

void Tally::add(const Tally& other) {
  for (const LaunchFinding& finding : other.findings)
    add(finding);
  for (const Gap& gap : other.gaps)
    add(gap);
  launch_count += other.launch_count;
}

void Tally::add_gap_to_all(const std::string& reason) {
  for (const KindNames& names : all_kinds)
    if (!is_hosts(names.kind))
      add(Gap{names.kind, reason});
}

const Gap* Tally::gap_of(Kind kind) const {
  const auto found = std::ranges::find(gaps, kind, &Gap::kind);
  return found == gaps.end() ? nullptr : &*found;
}

} // namespace cldbg::checks
