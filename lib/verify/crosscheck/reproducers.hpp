#pragma once

#include "lib/verify/crosscheck/crosscheck.hpp"
#include "lib/verify/crosscheck/debugger.hpp"

namespace cldbg::crosscheck {

// Makes the folder, and throws Error if it cannot be written to.
void prepare_output(const fs::path& folder);

// Writes a kernel for each finding, in place of an earlier run's, and tries it under the debugger.
void write_reproducers(Outcome& outcome, const Settings& settings, const Variables& variables,
                       DebuggerUnderTest& debugger);

} // namespace cldbg::crosscheck
