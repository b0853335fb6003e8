#pragma once

#include "lib/process/process.hpp"
#include "lib/results/run.hpp"

namespace cldbg {

// A kernel with directives, or a DejaGnu script.
struct Test {
  std::filesystem::path file; // Absolute.
  std::string name;
  std::vector<std::string> planned_checks; // A kernel's; a script's are known only once it has run.
};

// Reads a kernel's plan, and throws Error if it has none. Known failures are matched by NAME.
Test make_test(const std::filesystem::path& file, std::string name);

struct DebuggerChoice {
  std::string name;
  std::filesystem::path program;
  std::vector<std::string> flags;
  bool is_lldb = false;
};

// COMMAND is a name that find_debugger knows, or a path, and may go on with flags. Throws Error.
DebuggerChoice choose_debugger(const std::string& command);

// How jobs run. Only the debugger is needed.
struct JobSettings {
  DebuggerChoice debugger;
  std::filesystem::path gdbserver;
  Environment environment; // From DeviceChoice::environment().
  std::vector<std::filesystem::path> known_failures;
  bool tuning = true;
  unsigned long long reply_timeout = 0; // Seconds; 0 leaves it to the DejaGnu library.
  Seconds job_timeout{900};
  std::filesystem::path kernel_cache;
  std::filesystem::path facts_cache; // Jobs with the same debugger and runtime may share it.
  std::string repeat_command;
};

struct JobOutcome {
  Job job; // Every planned check has a result.
  Versions versions;
  bool finished = false; // Whether DejaGnu ran to its end.
};

// Runs one test, which leaves cldbg.sum, cldbg.log and its scratch files in FOLDER.
JobOutcome run_job(const Test& test, const JobSettings& settings,
                   const std::filesystem::path& folder);

// The two halves of run_job, for use with a ProcessPool.
Process prepare_job(const Test& test, const JobSettings& settings,
                    const std::filesystem::path& folder);
JobOutcome collect_job(const Test& test, const std::filesystem::path& folder,
                       const ProcessResult& process);

} // namespace cldbg
