#pragma once

#include "lib/observe/instrument/expression_edits.hpp"

namespace cldbg::instrument {

// Logs what a call of a built-in function writes, or that it is a sub-group's barrier. Throws
// Error for an unknown function that may have an effect.
void record_builtin(CXCursor call, bool is_result_used, LogCalls& calls, ExpressionEdits& edits);

} // namespace cldbg::instrument
