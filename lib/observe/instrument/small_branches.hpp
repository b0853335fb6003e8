// A compiler turns a small "if" into code without a jump, unless a call stands in it. PoCL's time
// to compile grows at least with the square of a kernel's jumps. So such an "if" only notes what is
// to be logged, and the calls follow it:
//
//   if (c) x += 1;   becomes   t0 = t1 = 0; if (c) { t0 = 1; t1 = x += 1; } log(t0 ? log : 0, t1);
#pragma once

#include "lib/opencl/source/inspect/unit.hpp"

namespace cldbg::instrument {

// Whether its branches only compute a few numbers, and each statement writes at most one variable.
// The log's entries then come in the order of the text.
bool has_small_branches(const TranslationUnit& unit, CXCursor if_statement);

} // namespace cldbg::instrument
