// What the layer knows of a launch, as the checks need it.
#pragma once

#include "lib/observe/check/launch_check.hpp"
#include "lib/observe/layer/commands.hpp"
#include "lib/observe/layer/instrumented_launch.hpp"

namespace cldbg::layer {

struct ShapedLaunch {
  checks::LaunchShape shape;
  std::vector<KnownMemory> memory; // For each of the shape's arguments.
  bool requires_group = false;     // Whether the size of its groups is the kernel's own demand.
  std::vector<checks::Gap> gaps;
};

// Throws Error if it has an argument whose extent is not known.
ShapedLaunch shape_launch(const LaunchCall& call, const ReplaySource& source,
                          const InstrumentedKernel& kernel);

} // namespace cldbg::layer
