#pragma once

#include "lib/harness/driver/job.hpp"
#include "lib/harness/known/failures.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

namespace cldbg {

// The options that say what to test with, as the user gave them.
struct Matrix {
  std::vector<std::string> gdbs, lldbs, runtimes, boards;
  std::string gdbserver;
  DeviceChoice device; // Without a runtime.
  std::vector<std::string> known_failures;
  std::vector<std::string> fixed; // Each is CAUSE or CAUSE=GDB.
  bool no_tuning = false;
  bool cold = false;
  unsigned long long reply_timeout = 0;
  unsigned long long job_timeout = 900;
};

// One debugger on one runtime and one board, ready to run.
struct PairSetup {
  Pair pair;                      // With no jobs yet.
  JobSettings settings;           // Its kernel cache is empty if the run must make a fresh one.
  std::vector<std::string> words; // The options that choose this pair alone.
};

// Every debugger on every runtime, and every GDB on every board. Throws Error if one of them is not
// to be found, a board is refused, or a cause that is declared fixed is not among FAILURES.
std::vector<PairSetup> make_pairs(const Matrix& matrix, const known::Failures& failures);

// The command that runs this one test again.
std::string repeat_command(const PairSetup& setup, const Test& test);

} // namespace cldbg
