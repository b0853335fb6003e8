// Outcomes as text, on standard output.
#pragma once

#include "lib/opencl/launch/outcome.hpp"

namespace cldbg {

void show_device(const DeviceName& name);
void show_outcome(const Outcome& outcome);

} // namespace cldbg
