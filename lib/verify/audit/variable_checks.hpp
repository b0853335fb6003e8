#pragma once

#include "lib/verify/audit/check.hpp"

namespace cldbg::audit {

// A check for each variable of each line at each visit, with no owner yet. Those of one variable of
// one line lie together.
std::vector<Check> check_variables(const Accounts& accounts);

// What the debugger said about the check's variable at its visit.
const ask::Answer& answer_of(const Accounts& accounts, const Check& check);

// Whether the debugger never stops on a line that ran, nor could on the rest of its statement.
bool takes_no_stop(const Accounts& accounts, std::size_t line);

} // namespace cldbg::audit
