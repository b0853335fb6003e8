#pragma once

#include "lib/export/bundle.hpp"
#include "lib/known/cause.hpp"
#include "lib/toolchains/runtimes.hpp"

namespace cldbg::exported {

// Adds the cause's bug report, and tests that expect the right answers of its reproducers. DEVICE
// is used only for an audited kernel. Throws Error.
void add_cause(Bundle& bundle, const known::Cause& cause, const DeviceChoice& device);

} // namespace cldbg::exported
