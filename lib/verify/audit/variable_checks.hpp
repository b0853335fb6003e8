#pragma once

#include "lib/verify/audit/matching.hpp"

namespace cldbg::audit {

// A check for each variable of each line at each visit, with no owner yet. Those of one variable of
// one line lie together.
std::vector<Check> check_variables(const Accounts& accounts,
                                   const std::vector<MatchedLine>& matches);

// What the debugger said about the check's variable at its visit.
const ask::Answer& answer_of(const Accounts& accounts, const Check& check);

// Whether the debugger shows an array with an element for each work-item.
bool is_shown_as_array(const Accounts& accounts, const Check& check);

// Whether some of the shown value is what filled the stack and the registers before the kernel ran.
bool shows_unwritten(const Accounts& accounts, const Check& check);

// Whether the debugger never stops on a line that ran, nor could on the rest of its statement.
bool takes_no_stop(const Accounts& accounts, std::size_t line);

} // namespace cldbg::audit
