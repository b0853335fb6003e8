#pragma once

#include "lib/verify/export/observation.hpp"

namespace cldbg::exported {

// Plain text for a bug tracker: summary, versions, steps, expected and seen answers, and
// specification. OBSERVATIONS has one for each of REPRODUCERS.
std::string format_bug_report(const known::Cause& cause, const std::vector<Reproducer>& reproducers,
                              const std::vector<Observation>& observations);

} // namespace cldbg::exported
