// The runtime's own compiler, as the view of a source needs it.
#pragma once

#include "lib/host/cldbg_host.h"
#include "lib/opencl/source/view.hpp"

struct _cl_icd_dispatch;

namespace cldbg {

// It calls the runtime through CALLS, in a queue of its own. A layer gives the next layer's table.
// CALLS and CONTEXT must outlive it.
Compiler device_compiler(const _cl_icd_dispatch& calls, cl_context context, cl_device_id device);

} // namespace cldbg
