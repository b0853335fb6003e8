// The figures of an audit. They are read from its results' details, which docs/audit.md lists.
#pragma once

#include "lib/harness/results/run.hpp"

#include <map>

namespace cldbg {

enum class Truth { right, wrong, missing, undecided };
constexpr std::array<std::string_view, 4> truth_names = {"right", "wrong", "missing", "undecided"};

constexpr std::string_view audit_capability = "audit";
bool is_audit(const Job& job);

// In the order of Truth.
using VariableCounts = std::array<std::size_t, truth_names.size()>;
VariableCounts count_variables(const Pair& pair);

struct FindingCounts {
  std::size_t wrong = 0, missing = 0; // Variables.
  std::size_t lines = 0;              // Stops and backtraces.
};
// By cause and owner. A finding with no known cause goes by its kind.
std::map<std::pair<std::string, std::string>, FindingCounts> count_findings(const Run& run);

// The pairs with their audits, and the pairs with their other jobs.
std::pair<Run, Run> split_audits(const Run& run);

} // namespace cldbg
