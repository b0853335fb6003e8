#pragma once

#include "lib/harness/results/run.hpp"

namespace cldbg {

// A test suite for each job, and a test case for each check. Known failures count as skipped.
std::string format_junit(const Run& run);

} // namespace cldbg
