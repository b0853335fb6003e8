#pragma once

#include "lib/opencl/dump/saved_program.hpp"
#include "runner/device/program.hpp"

namespace cldbg {

// build_program for a binary. Throws Error if it is damaged or is not for this device.
DeviceProgram load_program(const Device& device, const SavedProgram& saved,
                           const BuildSettings& settings, const BuildMode& mode);

} // namespace cldbg
