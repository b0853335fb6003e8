// One session of a debugger on doctor.cl, and what its replies mean.
#pragma once

#include "lib/verify/doctor/findings.hpp"

namespace cldbg {

std::filesystem::path doctor_kernel();

// The debugger in batch mode, and what its result means.
Process trial_process(const Debugger& debugger);
Stages judge_trial(const Debugger& debugger, const ProcessResult& result);

// The same for "cldbg debug" with that debugger.
Process debug_command_process(const Debugger& debugger);
StageResult judge_debug_command(const FoundDebugger& found, const ProcessResult& result);

} // namespace cldbg
