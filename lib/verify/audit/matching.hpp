// Decides which recorded moment each of the debugger's stops is. docs/audit.md gives the rules.
#pragma once

#include "lib/verify/audit/check.hpp"

namespace cldbg::audit {

struct MatchedVisit {
  const ask::Visit* visit = nullptr;
  // Places in Line::moments: those that fit best, and all that the stop can have been.
  std::vector<std::size_t> likely, possible;
  bool is_ordered = false; // Whether the count and the order of the hits rule the others out.
  // For each of the line's variables. An answer that is no value of its type counts as missing.
  std::vector<Agreement> agreements;
};

struct MatchedLine {
  std::vector<MatchedVisit> visits;
  bool skips_work_items = false; // The values fit best if only some work-items came to the stop.
};

// How often the line's first statement runs in the group.
std::size_t count_runs(const Line& line);
// Whether its breakpoint was hit, but is known to have been hit less often than that.
bool has_too_few_hits(const Accounts& accounts, std::size_t line);

std::vector<MatchedLine> match_visits(const Accounts& accounts);

} // namespace cldbg::audit
