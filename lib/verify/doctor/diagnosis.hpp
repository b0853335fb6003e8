// What "cldbg doctor" finds.
#pragma once

#include "lib/base/process/process.hpp"
#include "lib/opencl/toolchains/debuggers.hpp"
#include "lib/opencl/toolchains/devices.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

namespace cldbg {

enum class StageVerdict { works, partly, fails, untried };

// A stage is one thing that is tried, such as stopping at a line: docs/doctor.md lists them.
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

// One debugger on one device.
struct Trial {
  const FoundDevice* device;
  const FoundDebugger* debugger;
  Stages stages; // breakpoint, line, locals, groups, calls.
};

// A GDB on a board, with the board's runtime.
struct BoardTrial {
  std::string board;    // The name for --board.
  std::string debugger; // These two are as in "gdb 13.1", and empty if they did not start.
  std::string runtime;
  std::string trouble; // Why the board is refused.
  Stages stages;       // As a Trial's.
};

// Everything that is installed, with what came of trying it. A trial points into the other lists.
struct Diagnosis {
  std::vector<FoundRuntime> runtimes;
  std::vector<FoundDebugger> debuggers;
  std::vector<FoundTool> tools;
  std::vector<Trial> trials;
  std::vector<BoardTrial> boards;
};

// 0 if some debugger stops at a line of a kernel, unless "cldbg debug" fails with every GDB that it
// was tried with, or a board takes no stop; 2 if there is no device at all; and otherwise 1.
int status_of(const Diagnosis& diagnosis);

std::string diagnosis_as_text(const Diagnosis& diagnosis);
std::string diagnosis_as_json(const Diagnosis& diagnosis);

} // namespace cldbg
