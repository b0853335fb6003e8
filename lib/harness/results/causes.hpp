#pragma once

#include "lib/harness/results/compare.hpp"

#include <map>

namespace cldbg {

namespace known {
struct Failures;
}

// One for each cause that the run's results name, in order of id.
std::vector<CauseNote> explain_causes(const Run& run);

// For Run::causes: what users' files add to cldbg's own explanations.
std::vector<CauseNote> users_causes(const known::Failures& failures);

// How the checks of one cause fared.
struct CauseTotal {
  std::size_t failing = 0; // Known failures.
  std::size_t lucky = 0;   // Those of them whose answer was right, as it may be by chance.
  std::size_t passing = 0; // KPASS and XPASS, and passes where the cause is declared fixed.
  std::size_t broken = 0;  // Failures where it is declared fixed.
  bool is_declared_fixed = false;
};
using CauseTotals = std::map<std::string, CauseTotal>;

void add_causes(CauseTotals& totals, const Pair& pair);

// A line for each cause of which a check passes or should: "Fixed: gdb/logical-and: ...".
std::string describe_fixes(const Run& run);

// A line for each cause whose checks differ. AFTER is the later of the compared runs.
std::string describe_changed_causes(const Comparison& comparison, const Run& after);

} // namespace cldbg
