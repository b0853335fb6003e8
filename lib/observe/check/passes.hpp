// Having the runner check a kernel file's launches, and the verdict on them all.
#pragma once

#include "lib/base/process/process.hpp"
#include "lib/observe/check/findings.hpp"
#include "lib/opencl/launch/outcome.hpp"
#include "lib/opencl/launch/run_options.hpp"

#include <map>

namespace cldbg::checks {

// The stage of a failure that the check brings about.
constexpr const char* check_stage = "check";

// How long a launch may take before its loops count as endless, if --timeout does not say.
constexpr Seconds usual_patience{30};

struct Request {
  RunOptions run;
  Seconds timeout{0};
  Environment device;
};

struct LaunchFinding : Finding {
  std::string kernel;
  std::size_t launch = 0; // As CheckedLaunch::number.
  std::vector<std::string> launch_words;
};

struct Report {
  Journal journal; // Its failure is the whole check's.
  std::string out;
  std::vector<LaunchFinding> findings; // With the warnings.
  std::size_t launch_count = 0;
  bool is_complete = true; // Whether every launch was made.
  std::map<Kind, Gap> gaps;
};

// Throws Error for a malformed --allow.
Report run_checks(const Request& request);

} // namespace cldbg::checks
