#pragma once

#include "runner/device/kernel.hpp"

namespace cldbg {

// The sizes that clEnqueueNDRangeKernel gets. "local" and "offset" are empty, or as long as
// "global".
struct Range {
  Sizes global;
  Sizes local; // Empty where the runtime chooses.
  Sizes offset;
};

// The launch's sizes with their defaults. Throws Error if the kernel or device cannot take them.
Range settle_range(const Device& device, const Kernel& kernel, const Launch& launch, bool debug);

// The size of RANGE's groups: its own, or else the one that the runtime chooses for KERNEL, whose
// arguments are set. The kernel does not run. lib/opencl/launch/groups.hpp has the rule.
Sizes group_size_of(const Device& device, const Kernel& kernel, const Range& range);

// Runs the kernel once, and returns the device's time in milliseconds. Throws Error.
double run_kernel(const Device& device, const Kernel& kernel, const Range& range);

} // namespace cldbg
