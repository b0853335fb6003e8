#pragma once

#include "lib/verify/audit/signatures.hpp"

namespace cldbg::audit {

// Gives JOB a result for each stop, each backtrace, and each variable of each line. Returns the log
// for them, in which each verdict follows the debugger's own words.
std::string add_verdicts(const Accounts& accounts, std::vector<Check> checks,
                         const Signatures& signatures, const known::Subject& subject, Job& job);

} // namespace cldbg::audit
