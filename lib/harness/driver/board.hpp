#pragma once

#include "lib/harness/driver/job.hpp"

namespace cldbg {

// What --board means. WANTED is a board's name or its .exp file, and may go on with variants, as
// "unix/-m32" does. Throws Error.
Board find_board(const std::string& wanted);

// Has the DejaGnu library read the board of SETTINGS. Returns its Board::programs, or throws Error
// with the reason why it is refused.
std::vector<std::string> try_board(const JobSettings& settings);

} // namespace cldbg
