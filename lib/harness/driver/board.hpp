#pragma once

#include "lib/harness/driver/job.hpp"

namespace cldbg {

// What --board means. WANTED is a board's name or its .exp file, and may go on with variants, as
// "unix/-m32" does. Throws Error.
Board find_board(const std::string& wanted);

// Has the DejaGnu library read the board of SETTINGS. Returns it with what that tells, or throws
// Error with the reason why it is refused.
Board try_board(const JobSettings& settings);

// Whether BOARD tells the OpenCL loader which runtime to use.
bool chooses_runtime(const Board& board);

// RUNNER, which is a run of cldbg-runner, as it must be started on BOARD.
Process runner_on(const Board& board, Process runner);

} // namespace cldbg
