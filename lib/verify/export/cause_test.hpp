#pragma once

#include "lib/harness/known/cause.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "lib/verify/export/bundle.hpp"

namespace cldbg::exported {

// Adds the cause's bug report, and tests that expect the right answers of its reproducers. DEVICE
// is used only for an audited kernel. Throws Error.
void add_cause(Bundle& bundle, const known::Cause& cause, const DeviceChoice& device);

} // namespace cldbg::exported
