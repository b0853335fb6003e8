// Some causes, such as pocl/lost-variables, would fit any further loss too. So the ordinary kernels
// are also held to the shares that each known runtime was measured to give.
#pragma once

#include "lib/harness/results/run.hpp"

namespace cldbg::audit {

// PAIR holds the audits of all the ordinary kernels. The job has a check for each share.
// BOARD is its Board::programs, which may name another machine than this one.
Job check_floors(const Pair& pair, bool is_optimised, std::vector<std::string> board);

} // namespace cldbg::audit
