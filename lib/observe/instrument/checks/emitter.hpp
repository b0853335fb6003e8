// The emitter of "cldbg run --check". The files of OpenCL C in this folder explain each check.
#pragma once

#include "lib/observe/check/plan.hpp"
#include "lib/observe/instrument/emitted.hpp"
#include "lib/opencl/source/inspect/unit.hpp"

namespace cldbg::instrument {

// The program in which the kernel, and each function that it reaches, checks what it does. The
// index is a checks::Plan, and checks::LaunchCheck says how to build and launch the text. Throws
// Error, with file and line, for what cannot be checked.
Emitted emit_checks(const TranslationUnit& unit, const checks::PlanRequest& request);

} // namespace cldbg::instrument
