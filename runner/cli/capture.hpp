#pragma once

#include "lib/base/process/process.hpp"
#include "lib/observe/layer/capture_log.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "runner/cli/commands.hpp"

namespace cldbg {

// The user's PROGRAM, under the layer that saves its launches. The folder of SETTINGS needs a
// new log before it runs.
Process capturing_process(const Words& program, const CaptureSettings& settings,
                          const DeviceChoice& choice, bool refuse_binaries);

} // namespace cldbg
