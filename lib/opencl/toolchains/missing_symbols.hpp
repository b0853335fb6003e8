#pragma once

#include "lib/host/cldbg_host.h"

namespace cldbg {

// If the device's runtime needs them, defines the symbols of lib/host/missing_symbols.c in this
// process. It is for the runner and the layers, beside which that library lies.
void supply_missing_symbols(cl_device_id device);

} // namespace cldbg
