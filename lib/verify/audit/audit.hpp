// Holds debuggers to what the device recorded. docs/audit.md describes the method.
#pragma once

#include "lib/harness/driver/matrix.hpp"
#include "lib/harness/results/folder.hpp"
#include "lib/opencl/launch/launch.hpp"
#include "lib/verify/audit/finding.hpp"

namespace cldbg::audit {

struct Settings {
  std::vector<std::string> paths; // Kernels, captures and folders. None: the ordinary kernels.
  Launch launch;                  // Laid over each file's launches.
  bool optimised = false;
  std::vector<PairSetup> pairs;
  known::Failures failures;
  std::string baseline; // Its file, if there is one.
  bool updates_baseline = false;
  std::size_t parallel_jobs = 1;
  std::size_t rounds = 1;
  bool verbose = false;
  bool quiet = false; // It prints nothing.
};

// Fills FOLDER with a job for each kernel and pair. findings_of tells what a job found. Throws
// Error, before it touches FOLDER, if a file cannot be audited.
Run run_audit(const Settings& settings, const ResultFolder& folder);

} // namespace cldbg::audit
