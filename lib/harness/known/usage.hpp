#pragma once

#include "lib/harness/known/failures.hpp"

namespace cldbg::known {

// The names of the checks that each test of a run made, by the test's name.
using ChecksByTest = std::map<std::string, std::vector<std::string>>;

// "FILE:LINE: WHY" for each entry of a user's file that names none of these checks, whatever its
// versions. Entries whose test did not run share one note.
std::vector<std::string> unused_entries(const Failures& failures, const ChecksByTest& checks);

} // namespace cldbg::known
