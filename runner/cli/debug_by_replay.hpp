// "cldbg debug" on a device that no debugger can stop in.
#pragma once

#include "lib/opencl/launch/run_options.hpp"
#include "lib/opencl/toolchains/devices.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "runner/cli/stops.hpp"

namespace cldbg {

// Whether a debugger cannot stop in this device. If so, this tells the user.
bool must_debug_by_replay(const DeviceFacts& facts);

// These record the first launch that has the work-item and a breakpoint's place, and replay it.
// They return the command's exit status.
int debug_kernel_by_replay(const StopOptions& stops, const RunOptions& run, bool asks_for_results,
                           const DeviceChoice& device);
int debug_program_by_replay(const StopOptions& stops, const Words& program, bool refuse_binaries,
                            const DeviceChoice& device);

} // namespace cldbg
