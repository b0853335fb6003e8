// The runner's part of "cldbg run --check": lib/observe/check has the rest.
#pragma once

#include "runner/device/step.hpp"
#include "runner/device/workload.hpp"

namespace cldbg {

class Checking {
public:
  // GIVEN is what the command line says of the launches.
  Checking(const Workload& workload, const Launch& given, StagedJournal& journal,
           bool checks_uninitialised)
      : workload_(workload), given_(given), journal_(journal),
        checks_uninitialised_(checks_uninitialised) {}

  // Puts the code for Oclgrind in the place of PROGRAM's own. Throws Error.
  void adapt(Program& program);
  // Readies the launch of STEP, whose kernel is from PROGRAM, and tells the log of it.
  void begin(Step& step, std::size_t number, const Program& program) const;

private:
  const Workload& workload_;
  const Launch& given_;
  StagedJournal& journal_;
  bool checks_uninitialised_;
  std::map<cl_program, std::string> layouts_;
};

} // namespace cldbg
