// Checking every launch of a user's program, and its calls.
#pragma once

#include "lib/observe/check/passes.hpp"
#include "lib/observe/layer/capture_log.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

namespace cldbg {

// Runs GUEST, a capturing_process of PROGRAM whose task is the check of SETTINGS, to its end.
// CAPTURE is not empty if PROGRAM repeats that capture.
checks::Report check_program(const std::vector<std::string>& program, const Process& guest,
                             const CaptureSettings& settings, const DeviceChoice& choice,
                             const std::string& capture);

} // namespace cldbg
