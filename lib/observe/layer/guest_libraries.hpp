// The libraries that a program under a layer must get in place of those that it would load.
#pragma once

#include "lib/base/process/process.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

namespace cldbg {

// The variables that give PROGRAM and its children a loader with layers if theirs has none, and the
// C++ library of the chosen runtime if theirs is older. On most machines there are none.
Environment library_environment(const std::string& program, const DeviceChoice& choice);

} // namespace cldbg
