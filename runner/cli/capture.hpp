#pragma once

#include "lib/base/process/process.hpp"
#include "lib/observe/layer/capture_log.hpp"
#include "lib/opencl/toolchains/devices.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "runner/cli/commands.hpp"

namespace cldbg {

// The user's PROGRAM, under the layer that saves its launches. The folder of SETTINGS needs a
// new log before it runs.
Process capturing_process(const Words& program, const CaptureSettings& settings,
                          const DeviceChoice& choice, bool refuse_binaries);

// Says on standard error what the layer did not save, and why, and the host's mistakes. False
// if cldbg is at fault for an omission.
bool report_omissions(const CaptureLog& log, const DeviceChoice& choice);

// The device that cldbg itself finds, or else nothing, with the reason on standard error. That is
// no error, as a program may bring its own runtime.
std::optional<DeviceFacts> device_or_complaint(const DeviceChoice& choice);

} // namespace cldbg
