// Whether the debugger stops on the lines that ran, and on no others, and names the right callers.
#pragma once

#include "lib/verify/audit/matching.hpp"

namespace cldbg::audit {

// These come with their owners, as the line table and the DWARF's functions tell them at once.
std::vector<Check> check_stops(const Accounts& accounts, const std::vector<MatchedLine>& matches);
std::vector<Check> check_backtraces(const Accounts& accounts);

// Whether the line table starts the line at more addresses than the debugger's breakpoint has.
bool is_copied(const Accounts& accounts, std::size_t line);

// Whether the code is copied for each work-item, and the check's stop lies past the first copy.
bool is_in_later_copy(const Accounts& accounts, const Check& check);

// The frame of the line's function among those that the DWARF has at the visit's address.
std::size_t frame_of_line(const Accounts& accounts, const ask::Visit& visit);

} // namespace cldbg::audit
