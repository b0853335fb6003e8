// Making one launch of a kernel with checks, for the runner and for a layer in a user's program.
#pragma once

#include "lib/host/cldbg_host.h"
#include "lib/observe/check/findings.hpp"

#include <functional>
#include <set>

struct _cl_icd_dispatch;

namespace cldbg::checks {

// Fills in what SHAPE says of the device's memory. KERNEL is the plain one, with its arguments.
void add_device_limits(LaunchShape& shape, const _cl_icd_dispatch& calls, cl_device_id device,
                       cl_kernel kernel);

// Whether run_checked may have to make the launch more than once.
bool may_repeat(const Plan& plan);

struct CheckedRun {
  const _cl_icd_dispatch& calls;
  cl_command_queue queue; // It may be out of order.
  cl_mem state;           // Of at least LaunchCheck::bytes().
  // Runs the whole range to its end, with STATE as the last argument. Returns the milliseconds.
  std::function<double()> launch;
  // Gives the buffers the contents that they had at first. Without it, there is only one try.
  std::function<void()> restore;
  double patience = 0; // The seconds after which a loop counts as endless.
  // Loops that did not end in an earlier launch, and get no more patience.
  std::set<SourceLine> endless_loops;
  std::uint64_t most_turns = 0; // If it is given, there is one try with so many.
};

struct RunOutcome {
  Results results;
  double milliseconds = 0;
  std::vector<Stretches> unwritten;   // What is left of each argument's.
  std::vector<bool> is_written;       // For each argument, if the plan was made to know buffers.
  std::uint64_t most_turns = 0;       // Of the last try.
  std::uint64_t turns_before_cut = 0; // Those of the lowest work-item whose loop was cut off.
};

// Throws Error if a call fails.
RunOutcome run_checked(const LaunchCheck& check, const CheckedRun& run, const Allowances& allowed);

} // namespace cldbg::checks
