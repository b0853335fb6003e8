// A whole capture as the INPUT of "cldbg run", "record" and "debug".
#pragma once

#include "lib/base/process/process.hpp"
#include "lib/opencl/launch/run_options.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "runner/cli/commands.hpp"

namespace cldbg {

// The runner makes a capture's launches with their numbers, as the program did. So a command that
// takes a program takes a capture, as this program. Throws Error if RUN, whose file is the capture,
// has an option that suits one launch only.
Words capture_as_program(RunOptions run);

// Repeats every launch, with a table or as JSON, and returns the command's status.
int run_capture(RunOptions run, const DeviceChoice& choice, Seconds timeout);

} // namespace cldbg
