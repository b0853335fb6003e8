#pragma once

#include "lib/base/process/process.hpp"
#include "lib/harness/results/run.hpp"
#include "lib/opencl/toolchains/debuggers.hpp"

namespace cldbg {

// A kernel with directives, or a DejaGnu script.
struct Test {
  std::filesystem::path file; // Absolute.
  std::string name;
  std::vector<std::string> planned_checks; // A kernel's; a script's are known only once it has run.
  std::vector<std::string> command = {"test"}; // The words before the file that run it again.
};

// Reads a kernel's plan, and throws Error if it has none. Known failures are matched by NAME.
Test make_test(const std::filesystem::path& file, std::string name);

// A DejaGnu board, which says how programs are built, started and reached.
struct Board {
  std::string name;             // With any variants, as in "unix/-m32". Empty for the default.
  std::filesystem::path folder; // Where its file is looked for first.
  std::string gdbserver;        // A program that takes the place of the board's own.
  // What the "versions" of a known failure can say of it.
  std::vector<std::string> programs = {"board unix"};
  // The shell command that starts cldbg-runner there, with no debugger. Empty for the usual way.
  std::string runner;
};

// How jobs run. Only the debugger is needed.
struct JobSettings {
  Debugger debugger;
  Board board;
  Environment environment; // From DeviceChoice::environment().
  std::vector<std::filesystem::path> known_failures;
  std::vector<std::string> fixed_causes;
  bool tuning = true;
  unsigned long long reply_timeout = 0; // Seconds; 0 leaves it to the DejaGnu library.
  Seconds job_timeout{900};
  std::filesystem::path kernel_cache;
  std::filesystem::path facts_cache; // Jobs with the same debugger and runtime may share it.
  std::string repeat_command;

  // Jobs that agree in this run their kernels on the same device, in the same way.
  using Device = std::pair<Environment, std::string>;
  Device device() const { return {environment, board.runner}; }
};

struct JobOutcome {
  Job job; // Every planned check has a result.
  Versions versions;
  bool finished = false; // Whether DejaGnu ran to its end.
  bool is_interrupted = false;
};

// The child that runs one test, and what its result means. It leaves cldbg.sum, cldbg.log and its
// scratch files in FOLDER.
Process prepare_job(const Test& test, const JobSettings& settings,
                    const std::filesystem::path& folder);
JobOutcome collect_job(const Test& test, const std::filesystem::path& folder,
                       const ProcessResult& process);

} // namespace cldbg
