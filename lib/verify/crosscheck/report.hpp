#pragma once

#include "lib/verify/crosscheck/crosscheck.hpp"

namespace cldbg::crosscheck {

// "wrong value", "refusal", "crash".
std::string symptom_of(const Mismatch& mismatch);

// The expression, its variables and each side's answer, as lines that start with INDENT.
std::string describe(const Mismatch& mismatch, const Outcome& outcome, const std::string& indent);

// The same for the same seed, debugger and runtime: it holds no times.
std::string format_report(const Outcome& outcome);

int exit_status(const Outcome& outcome, bool strict);

} // namespace cldbg::crosscheck
