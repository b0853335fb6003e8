#pragma once

#include "lib/verify/audit/signatures.hpp"
#include "lib/verify/audit/stages.hpp"

namespace cldbg::audit {

// Gives JOB a result for each stop, each backtrace, and each variable of each line. Returns for
// each result the lines that go before it in the log, with the debugger's own words.
std::vector<std::string> add_verdicts(const Accounts& accounts, std::vector<Check> checks,
                                      Stages& stages, const Signatures& signatures,
                                      const known::Subject& subject, Job& job);

// Known causes can excuse each single variable, but never a kernel in which none is right.
Result check_any_right(const Job& job);

} // namespace cldbg::audit
