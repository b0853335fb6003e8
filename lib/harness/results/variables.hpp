// The figures of an audit. They are read from its results' details, which docs/audit.md lists.
#pragma once

#include "lib/harness/results/run.hpp"

#include <map>

namespace cldbg {

// A grouped value is right, but stands in an array with those of the other work-items.
enum class Truth { right, grouped, wrong, missing, undecided };
constexpr std::array<std::string_view, 5> truth_names = {"right", "grouped", "wrong", "missing",
                                                         "undecided"};

// Alone, or in its group's array.
bool is_shown_rightly(const Result& result);

constexpr std::string_view audit_capability = "audit";
bool is_audit(const Job& job);

// In the order of Truth.
using VariableCounts = std::array<std::size_t, truth_names.size()>;
VariableCounts count_variables(const Pair& pair);

struct FindingCounts {
  std::size_t grouped = 0, wrong = 0, missing = 0; // Variables.
  std::size_t lines = 0;                           // Stops and backtraces.
};
// By cause and owner. A finding with no known cause goes by its kind.
std::map<std::pair<std::string, std::string>, FindingCounts> count_findings(const Run& run);

// By the stage of the compiler that lost them.
std::map<std::string, FindingCounts> count_losses(const Pair& pair);

// The pairs with their audits, and the pairs with their other jobs.
std::pair<Run, Run> split_audits(const Run& run);

} // namespace cldbg
