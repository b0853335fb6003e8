// The one work-group that is recorded, among those of its launch.
#pragma once

#include "lib/observe/recording/log_plan.hpp"
#include "runner/device/range.hpp"

namespace cldbg {

// In these three, RANGE has the size of its groups.
std::size_t count_groups(const Range& range);
// WORK_ITEM is a global id, or empty for the launch's first. Throws Error if it is not there.
void choose_group(recording::Recording& recording, const Range& range, Sizes work_item);
// Counted through the launch; x counts fastest.
std::uint64_t number_of_group(const recording::Recording& recording, const Range& range);

// Whether a group may wait for another, and so might never end if they ran in turns.
bool may_wait_for_groups(const recording::LogPlan& plan);

} // namespace cldbg
