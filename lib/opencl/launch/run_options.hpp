#pragma once

#include "lib/opencl/launch/launch.hpp"

namespace cldbg {

// What the general runner is told: a kernel's file, how to launch it, and what to show of it.
struct RunOptions {
  std::string file;
  Launch launch; // Laid over the file's launches.
  std::vector<std::string> prints;
  std::vector<Assignment> saves; // The value is a file.
  unsigned long long repeat = 1;
  bool debug = false;

  // cldbg's commands set these for the runner, and do not take them from the user.
  std::string journal;                // The file in which the runner notes its progress.
  bool quiet = false;                 // Standard output is left to the kernel.
  unsigned long long stop_before = 0; // The number of a launch before which it raises SIGTRAP.
  bool as_program = false;            // Make a whole capture's launches, and look at no result.
  bool only_groups = false; // Journal each launch's groups, and launch none of the user's kernels.

  bool operator==(const RunOptions&) const = default;
};

// The options that a user gives, and those together with the runner's own.
void add_run_options(OptionParser& parser, RunOptions& options);
void add_runner_options(OptionParser& parser, RunOptions& options);

// The words that give these options again, from the file's name on.
std::vector<std::string> run_words(const RunOptions& options);

// The runner's whole command line. TASK has the options for what it does in place of a plain run.
std::vector<std::string> runner_command(const RunOptions& options,
                                        const std::vector<std::string>& task = {});

} // namespace cldbg
