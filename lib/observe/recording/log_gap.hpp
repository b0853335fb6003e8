// Joining the end of a long log to its start, where the entries between them were left out.
#pragma once

#include "lib/observe/recording/log_plan.hpp"

namespace cldbg::recording {

struct SkippedEntries {
  const std::vector<std::uint64_t>& last; // As WorkItemLog::last_in_gap.
  std::uint64_t count;
  Id next_site; // The work-item reaches it right after them.
};

// The events that lead from the end of HISTORY to the next site, and that make the work-item forget
// each private variable that may have changed. PROGRAM gets the addresses that the gap tells.
// Throws Error if the entries do not fit the program.
std::vector<Event> events_over_gap(Program& program, const std::vector<Point>& points,
                                   const History& history, const SkippedEntries& skipped);

} // namespace cldbg::recording
