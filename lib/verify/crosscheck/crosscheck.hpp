#pragma once

#include "lib/base/support/error.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "lib/verify/crosscheck/search.hpp"

#include <chrono>

namespace cldbg::crosscheck {

struct Settings {
  unsigned long long count = 1000;
  unsigned long long seed = 1;
  std::vector<std::string> expressions; // If any, they are checked instead of generated ones.
  std::vector<std::string> debuggers;   // At least one, and only one if there is an output.
  bool uses_extension = false; // Whether the GDB extension evaluates, and not the bare debugger.
  DeviceChoice device;
  std::string second_runtime;
  std::vector<std::string> known_failures;
  std::vector<std::string> fixed_causes;
  std::string output; // The folder for reproducers; none are written if it is empty.
  unsigned long long jobs = 1;
  unsigned long long timeout = 0;
};

// One of the user's expressions, as it was typed.
struct OwnExpression {
  ExpressionPtr expression;
  Observation observation;
};

struct Outcome {
  std::string debugger, runtime, second_runtime; // With their versions.
  std::vector<OwnExpression> own_expressions;
  Search::Tally tally;
  std::vector<Finding> findings;
  std::chrono::duration<double> kernel_time{0}, debugger_time{0};
  std::optional<Error> failure; // What ended the run early, such as Ctrl-C.
};

// Told what is being done, a few times a second.
using Progress = std::function<void(const std::string&)>;

// An outcome for each debugger. Throws Error if it cannot start. A later failure keeps the findings
// so far.
std::vector<Outcome> run_crosscheck(const Settings& settings, const Progress& progress);

// A kernel that declares every variable and has a stop.
std::string variables_kernel(const Settings& settings);

// Calls SHOW with each expression that the settings generate.
void list_expressions(const Settings& settings,
                      const std::function<void(const std::string&)>& show);

} // namespace cldbg::crosscheck
