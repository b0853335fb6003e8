#pragma once

#include "lib/verify/export/sighting.hpp"

namespace cldbg::exported {

// Adds the cause's bug report, and tests that expect the right answers of its reproducers.
// Throws Error.
void add_cause(Bundle& bundle, const known::Cause& cause, const Workplace& workplace);

} // namespace cldbg::exported
