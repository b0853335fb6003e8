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

// A launch whose kernel has its arguments.
struct BoundLaunch {
  const Kernel& kernel;
  Range range;
  const std::vector<Argument>& arguments;
  const Binding& binding;
};

// The present contents of the buffers and images that a launch may write.
class SavedInputs {
public:
  explicit SavedInputs(const BoundLaunch& launch);
  void restore() const;

private:
  std::map<const Memory*, std::string> contents_;
};

// Runs the kernel once, and returns the device's time in milliseconds.
using Launcher = std::function<double(const BoundLaunch&)>;

// Binds, launches and compares, and fills in the outcome. Without a LAUNCHER the kernel runs as it
// is. Throws Error if it cannot.
void run_step(const Device& device, const RunOptions& options, Step& step, KeptMemory& kept,
              Launcher launcher = {});

} // namespace cldbg
