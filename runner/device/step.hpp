#pragma once

#include "lib/opencl/launch/run_options.hpp"
#include "runner/device/arguments.hpp"

namespace cldbg {

// One launch of a file, with its kernel, and what the user wants to see of it.
struct Step {
  Launch launch;
  std::optional<Kernel> kernel; // None if it will not be launched; the outcome says why.
  std::vector<Assignment> prints;
  std::vector<Assignment> saves;
  Outcome outcome;
};

// Leaves each --arg of the command line to the launches that have such a parameter, and each
// --expect, --print and --save to the last of them. Throws Error if none has.
void share_out_command_line(const RunOptions& options, std::vector<Step>& steps);

// Binds, launches and compares, and fills in the outcome. Throws Error if it cannot.
void run_step(const Device& device, const RunOptions& options, Step& step, KeptMemory& kept);

} // namespace cldbg
