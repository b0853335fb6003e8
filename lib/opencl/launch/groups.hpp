// The size of the work-groups of a launch that gives none.
//
// "cldbg run" leaves the size to the runtime, as a program does that passes NULL. The runtime's
// choice changes with the number of its threads and with the build, which other commands alter, and
// a fault may show with one size only. So those commands ask first what "cldbg run" gets, and state
// that size. The option --debug states a size itself: one work-item.
#pragma once

#include "lib/base/process/process.hpp"
#include "lib/opencl/launch/run_options.hpp"

namespace cldbg {

// RUN's launch options, with the size that each of LAUNCHES gets in a plain run on DEVICE. LAUNCHES
// are those that RUN makes of its file. A launch that cannot run there keeps what it has. PLACE
// may change how the runner is started.
Launch with_groups_of_run(const RunOptions& run, const std::vector<Launch>& launches,
                          const Environment& device,
                          const std::function<Process(Process)>& place = std::identity());

} // namespace cldbg
