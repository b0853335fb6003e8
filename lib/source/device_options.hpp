#pragma once

#include "lib/host/cldbg_host.h"

#include <string>
#include <vector>

namespace cldbg {

// Options for cldbg-inspect, so that libclang takes the same side of each #if as the device.
std::vector<std::string> device_options(cl_device_id device);

} // namespace cldbg
