#pragma once

#include "lib/opencl/toolchains/runtimes.hpp"
#include "lib/verify/export/bundle.hpp"
#include "lib/verify/export/reproducer.hpp"

namespace cldbg::exported {

// Where a report's steps are tried.
struct Workplace {
  std::string gdb = "gdb"; // As for --gdb.
  DeviceChoice device;
};

// What a gdb printed for the steps of a reproducer.
struct Sighting {
  std::vector<std::string> programs; // The debugger, the compiler or runtime, and the host.
  std::vector<std::string> outputs;  // One for each step.
  std::string obstacle;              // If it is not empty, the bug was not seen, and this says why.
};

// Follows the steps of REPRODUCER, whose files are in BUNDLE, as the reader of a report would.
Sighting observe(const Bundle& bundle, const Reproducer& reproducer, const Workplace& workplace);

} // namespace cldbg::exported
