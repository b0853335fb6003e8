#pragma once

#include "lib/verify/export/sighting.hpp"

namespace cldbg::exported {

// Plain text for a bug tracker: summary, versions, steps, expected and seen answers, and
// specification. SIGHTINGS has one for each of REPRODUCERS.
std::string format_bug_report(const known::Cause& cause, const std::vector<Reproducer>& reproducers,
                              const std::vector<Sighting>& sightings);

} // namespace cldbg::exported
