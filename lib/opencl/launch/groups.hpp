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

// OpenCL's core has no query for the runtime's choice, so a kernel of the same range reports it.
// The dimensions are constants, as PoCL 7.1 makes code that crashes of a loop over them.
inline constexpr const char* group_reporter = R"(
__kernel void report(__global uint* sizes) {
  if (get_global_id(0) == get_global_offset(0) && get_global_id(1) == get_global_offset(1) &&
      get_global_id(2) == get_global_offset(2)) {
    sizes[0] = get_local_size(0);
    sizes[1] = get_local_size(1);
    sizes[2] = get_local_size(2);
  }
})";

// RUN's launch options, with the size that each of LAUNCHES gets in a plain run on DEVICE. LAUNCHES
// are those that RUN makes of its file. A launch that cannot run there keeps what it has. PLACE
// may change how the runner is started.
Launch with_groups_of_run(const RunOptions& run, const std::vector<Launch>& launches,
                          const Environment& device,
                          const std::function<Process(Process)>& place = std::identity());

} // namespace cldbg
