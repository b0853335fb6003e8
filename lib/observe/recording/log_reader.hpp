#pragma once

#include "lib/observe/recording/log_buffer.hpp"
#include "lib/observe/recording/log_plan.hpp"

#include <map>

namespace cldbg::recording {

// For each kind of a search's points, how many events came before the first.
using Matches = std::map<Point::Kind, std::size_t>;

struct LoggedGroup {
  std::vector<History> histories;
  std::vector<Matches> matches; // Of each work-item.
};

// Turns the group's logs into histories, and notes in PROGRAM the addresses and the constants that
// they tell. MEMORY_OF gives the region behind each pointer parameter of the kernel.
// ARE_OTHERS_SPOILT says that what other groups have changed may come from an invalid read.
// Throws Error if the kernel wrote over its log.
LoggedGroup read_logs(const std::vector<WorkItemLog>& logs, const std::vector<Point>& points,
                      const std::map<Id, Id>& memory_of, Program& program,
                      bool are_others_spoilt = false);

} // namespace cldbg::recording
