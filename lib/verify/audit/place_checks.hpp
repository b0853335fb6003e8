// Whether the debugger stops on the lines that ran, and on no others, and names the right callers.
#pragma once

#include "lib/verify/audit/check.hpp"

namespace cldbg::audit {

// These come with their owners, as the line table and the DWARF's functions tell them at once.
std::vector<Check> check_stops(const Accounts& accounts);
std::vector<Check> check_backtraces(const Accounts& accounts);

// The frame of the line's function among those that the DWARF has at the visit's address.
std::size_t frame_of_line(const Accounts& accounts, const ask::Visit& visit);

// Runtimes rename each built-in function with a macro, and so a user's name that equals one.
constexpr std::string_view renaming_prefix = "_cl_";

} // namespace cldbg::audit
