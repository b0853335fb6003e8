// The runner's part of "cldbg run --check": lib/observe/check has the rest.
#pragma once

#include "lib/base/process/process.hpp"
#include "lib/observe/check/checked_run.hpp"
#include "runner/device/step.hpp"
#include "runner/device/workload.hpp"

namespace cldbg {

struct CheckSettings {
  std::string folder;  // It gets a file for each launch, named 0, 1 and so on.
  Seconds patience{0}; // A launch may take this long before its loops count as endless.
};

checks::LaunchShape shape_of(const Device& device, const BoundLaunch& launch);

// Makes the launch with BUILT, which has the checks. MOST_TURNS is as in checks::CheckedRun.
checks::RunOutcome run_with_checks(const Device& device, const BoundLaunch& launch,
                                   const Shared<cl_program>& built,
                                   const checks::LaunchCheck& state, Seconds patience,
                                   const checks::Allowances& allowed, std::uint64_t most_turns = 0);

class Checking {
public:
  // GIVEN is what the command line says of the launches.
  Checking(const Workload& workload, const Launch& given, StagedJournal& journal,
           CheckSettings settings)
      : workload_(workload), given_(given), journal_(journal), settings_(std::move(settings)) {}

  // In the place of run_step. STEP's kernel is from PROGRAM, and NUMBER counts the steps from 0.
  void run(const RunOptions& options, Step& step, std::size_t number, const DeviceProgram& program,
           KeptMemory& kept);

private:
  struct EmittedChecks {
    std::string text;
    checks::Plan plan;
    std::map<std::string, Shared<cl_program>> builds; // By their definitions.
  };

  EmittedChecks& emitted_for(const Step& step, const DeviceProgram& program,
                             const BoundLaunch& launch);

  const Workload& workload_;
  const Launch& given_;
  StagedJournal& journal_;
  CheckSettings settings_;
  std::map<std::pair<cl_program, std::string>, EmittedChecks> emitted_; // By their requests.
  std::size_t launches_ = 0;
};

} // namespace cldbg
