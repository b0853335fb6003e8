#pragma once

#include "lib/verify/audit/check.hpp"

namespace cldbg::audit {

// For each check with the fault never_occurred, looks for the shown value in the variable's whole
// history, and gives the fault that this shows. A value that the variable takes while the line runs
// makes the check undecided, as a breakpoint may lie in the middle of its line.
void find_origins(const Accounts& accounts, std::vector<Check>& checks);

} // namespace cldbg::audit
