#pragma once

#include "lib/observe/recording/request.hpp"
#include "runner/device/workload.hpp"

namespace cldbg {

// Runs a launch plainly and then with the recorder, and writes the recording. Throws Error.
void record_launch(const Workload& workload, const RunOptions& options, StagedJournal& journal,
                   const recording::Settings& settings);

} // namespace cldbg
