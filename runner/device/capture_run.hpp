// Repeating every launch of a whole capture, each from its saved inputs.
#pragma once

#include "runner/device/workload.hpp"

namespace cldbg {

// Prints a row for each launch. With "as_program" it only makes the launches, for a layer or a
// debugger to see. Returns why the run has not passed, if so. Throws Error.
std::optional<Failure> repeat_capture(Workload& workload, const RunOptions& options,
                                      StagedJournal& journal);

} // namespace cldbg
