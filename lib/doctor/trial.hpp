// One session of a debugger on doctor.cl, and what its replies mean.
#pragma once

#include "lib/doctor/findings.hpp"

namespace cldbg {

std::filesystem::path doctor_kernel();

// The debugger in batch mode, and what its result means.
Process trial_process(const Debugger& debugger);
Stages judge_trial(const Debugger& debugger, const ProcessResult& result);

// The last line of a program's output that is not blank.
std::string last_line(std::string_view output);

} // namespace cldbg
