// Having the runner check a kernel file's launches, and the verdict on them all.
#pragma once

#include "lib/base/process/process.hpp"
#include "lib/observe/check/tally.hpp"
#include "lib/opencl/launch/outcome.hpp"
#include "lib/opencl/launch/run_options.hpp"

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

struct Report : Tally {
  Journal journal; // Its failure is the whole check's.
  std::string out;
  bool is_complete = true; // Whether every launch was made.
  // The user's program and how it ended, if the launches are a program's.
  std::vector<std::string> program;
  int programs_status = 0;
  bool is_of_capture = false;       // Then that program is cldbg's own, and is not shown.
  std::vector<std::string> devices; // On which its launches were checked.
};

// A finding comes before OWN, which is any other failure, and that before a gap.
std::optional<Failure> verdict_on(const Report& report, const std::optional<Failure>& own);

// Throws Error for a malformed --allow.
Report run_checks(const Request& request);

} // namespace cldbg::checks
