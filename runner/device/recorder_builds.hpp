// The builds that a recording needs beside the plain one, and the search for a launch's faults.
#pragma once

#include "lib/observe/recording/choice.hpp"
#include "runner/device/checking.hpp"
#include "runner/device/program_variables.hpp"

namespace cldbg {

// An emitter's text, which is built when it is first needed.
class EmittedProgram {
public:
  // DEVICE and VARIABLES must outlive it.
  EmittedProgram(const Device& device, std::string options, std::string text,
                 const ProgramVariables& variables)
      : device_(device), options_(std::move(options)), text_(std::move(text)),
        variables_(variables) {}

  // With its variables as they are before the launch. DEFINITIONS are the same each time.
  Shared<cl_program> ready(const std::string& definitions);

private:
  const Device& device_;
  std::string options_, text_;
  const ProgramVariables& variables_;
  Shared<cl_program> built_;
};

// What one run with the checks has found (lib/observe/check/faults.hpp).
struct LaunchFaults {
  std::vector<recording::FoundFault> found; // The lowest work-item's first.
  std::string gap;                          // Why there may be others, or nothing.
  bool has_only_divergence = false;
  checks::PlanRequest request;
  checks::RunOutcome run;
};

// It makes no run if ALLOWED has every kind of fault. What the checks refuse is a gap.
LaunchFaults find_faults(const Device& device, const DeviceProgram& program,
                         const BoundLaunch& launch, const std::vector<std::string>& allowed,
                         const ProgramVariables& variables, Seconds patience);

// One build of the recorder's text. It has the checks too if its plan says so.
class RecorderBuild {
public:
  // LAUNCH and FAULTS must outlive it. MACROS precede the text.
  RecorderBuild(const Device& device, const BoundLaunch& launch, EmittedProgram program,
                std::string macros, const recording::LogPlan& plan, const LaunchFaults& faults);

  // Its last argument is a buffer of BYTES, which PREPARE fills before the launch and USE reads
  // after it.
  void run(std::size_t bytes, const std::function<void(char*)>& prepare,
           const std::function<void(std::string_view)>& use);

private:
  const Device& device_;
  const BoundLaunch& launch_;
  EmittedProgram program_;
  std::string macros_;
  std::optional<checks::Plan> checks_;
  const LaunchFaults& faults_;
};

} // namespace cldbg
