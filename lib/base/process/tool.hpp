// Running one of cldbg's own programs from code that may be a guest in the user's process.
// run_process forks and handles signals, which a guest must not do.
#pragma once

#include "lib/base/process/process.hpp"

namespace cldbg {

// WORDS start with a program of the tools folder. ENVIRONMENT is all that the tool gets, and both
// its streams go to MESSAGES. It is killed after CPU_SECONDS, unless that is 0. Returns the signal
// that ended it, or 0.
int run_tool(std::vector<std::string> words, const Environment& environment,
             const std::filesystem::path& messages, unsigned cpu_seconds = 0);

} // namespace cldbg
