#pragma once

#include "runner/device/kernel.hpp"

namespace cldbg {

struct Range {
  Sizes global;
  Sizes local; // Empty where the runtime chooses.
  Sizes offset;
};

// The launch's sizes with their defaults. Throws Error if the kernel or device cannot take them.
Range settle_range(const Device& device, const Kernel& kernel, const Launch& launch, bool debug);

// Runs the kernel once, and returns the device's time in milliseconds.
double run_kernel(const Device& device, const Kernel& kernel, const Range& range);

} // namespace cldbg
