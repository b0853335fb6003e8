#pragma once

#include "lib/verify/generate/program.hpp"

#include <functional>

namespace cldbg::generate {

// Each try builds a kernel and runs a debugger, which takes seconds.
constexpr int max_shrinking_tries = 150;

// A smaller program for whose source IS_INTERESTING still holds. That is asked once for each
// source.
Program shrink(Program program, const std::function<bool(const std::string&)>& is_interesting);

} // namespace cldbg::generate
