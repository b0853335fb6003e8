#pragma once

#include "lib/observe/recording/request.hpp"
#include "runner/device/workload.hpp"

namespace cldbg {

// Runs a launch plainly and then with the recorder, and writes the recording. Throws Error.
// A loop counts as endless once the launch has taken PATIENCE.
void record_launch(Workload& workload, const RunOptions& options, StagedJournal& journal,
                   recording::Settings settings, Seconds patience);

} // namespace cldbg
