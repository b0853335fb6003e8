#pragma once

#include "lib/recording/log_buffer.hpp"
#include "lib/recording/log_plan.hpp"

#include <map>

namespace cldbg::recording {

// Turns the group's logs into histories, and notes in PROGRAM the addresses and the constants that
// they tell. MEMORY_OF gives the region behind each pointer parameter of the kernel.
// Throws Error if the kernel wrote over its log.
std::vector<History> read_logs(const std::vector<WorkItemLog>& logs,
                               const std::vector<Point>& points, const std::map<Id, Id>& memory_of,
                               Program& program);

} // namespace cldbg::recording
