// What "cldbg doctor" finds.
#pragma once

#include "lib/base/process/process.hpp"
#include "lib/opencl/toolchains/debuggers.hpp"
#include "lib/opencl/toolchains/devices.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

namespace cldbg {

enum class StageVerdict { works, partly, fails, untried };

struct StageResult {
  std::string stage;
  StageVerdict verdict = StageVerdict::untried;
  std::string seen; // These two are empty if it works.
  std::string advice;
};
using Stages = std::vector<StageResult>;

struct FoundDevice {
  std::string runtime; // The name for --runtime.
  DeviceFacts facts;
  Environment environment;
  Stages stages; // build, run.
};

struct FoundRuntime {
  Runtime runtime;
  std::string trouble; // Why it has no device.
  std::vector<FoundDevice> devices;
};

struct FoundDebugger {
  Debugger debugger;
  std::string version; // Empty if it does not start.
  bool has_python = false;
  std::string trouble;
  StageResult debug_command = {"debug"}; // What "cldbg debug" does with it.
};

struct FoundTool {
  std::string name, needed_by, package;
  std::string path; // Empty if it is missing.
};

struct Trial {
  const FoundDevice* device;
  const FoundDebugger* debugger;
  Stages stages; // breakpoint, line, locals, groups, calls.
};

struct Findings {
  std::vector<FoundRuntime> runtimes;
  std::vector<FoundDebugger> debuggers;
  std::vector<FoundTool> tools;
  std::vector<Trial> trials;
};

// 0 if some debugger stops at a line of a kernel, unless "cldbg debug" fails with every GDB that it
// was tried with; 2 if there is no device at all; and otherwise 1.
int status_of(const Findings& findings);

std::string findings_as_text(const Findings& findings);
std::string findings_as_json(const Findings& findings);

} // namespace cldbg
