#pragma once

#include "runner/device/step.hpp"
#include "runner/device/workload.hpp"

namespace cldbg {

class Checking;

// Makes each launch, and shows its outcome unless QUIET. Returns the worst failure, and throws
// Error for one that ends the run.
std::optional<Failure> run_launches(const Workload& workload, const RunOptions& options,
                                    StagedJournal& journal, bool quiet,
                                    Checking* checking = nullptr);

// A launch whose predecessors have run, with the memory that they left.
struct ReadyLaunch {
  Step step; // It has a kernel.
  DeviceProgram program;
  KeptMemory kept;
  std::uint64_t number; // In the program that it was captured from, or else in its file.
};

// Makes the launches that come before the one with this NUMBER, as it may use their buffers. They
// count from 1, and 0 stands for the last. Throws Error if the launch cannot be made.
ReadyLaunch run_launches_before(const Workload& workload, const RunOptions& options,
                                StagedJournal& journal, std::size_t number);

// Makes the earlier launches, prints where the buffers of launch NUMBER lie, raises SIGTRAP for a
// debugger, and then makes that launch.
void run_after_trap(const Workload& workload, const RunOptions& options, StagedJournal& journal,
                    std::size_t number);

} // namespace cldbg
