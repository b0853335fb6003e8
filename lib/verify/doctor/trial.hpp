// One session of a debugger on doctor.cl, and what its replies mean.
#pragma once

#include "lib/harness/ask/inquiry.hpp"
#include "lib/verify/doctor/diagnosis.hpp"

namespace cldbg {

std::filesystem::path doctor_kernel();

// What a debugger is asked, and what its replies mean.
ask::Inquiry trial_inquiry();
Stages judge_trial(const Debugger& debugger, const ask::Replies& replies);

// The same for "cldbg debug" with that debugger.
Process debug_command_process(const Debugger& debugger);
StageResult judge_debug_command(const FoundDebugger& found, const ProcessResult& result);

} // namespace cldbg
