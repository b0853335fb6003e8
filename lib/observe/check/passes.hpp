// Running a kernel file's launches under Oclgrind.
#pragma once

#include "lib/base/process/process.hpp"
#include "lib/observe/check/findings.hpp"
#include "lib/opencl/launch/outcome.hpp"
#include "lib/opencl/launch/run_options.hpp"

namespace cldbg::checks {

// The values of the runner's --check.
constexpr const char* all_checks = "all";
constexpr const char* checks_but_uninitialised = "no-uninitialised";

// The stage of a failure that the check brings about.
constexpr const char* check_stage = "check";

struct Request {
  RunOptions run;
  Seconds timeout{0}; // For each of at most two runs.
  bool is_quiet = false;
  bool checks_uninitialised = true;
};

struct Report {
  Journal journal; // Its failure is the whole check's.
  std::string out;
  std::vector<Finding> findings;
  std::size_t launch_count = 0;
  std::map<Kind, std::string> gaps; // Why a check could not be made, or not to its end.
};

// Throws Error if Oclgrind is not installed.
Report run_checks(const Request& request);

} // namespace cldbg::checks
