// Evaluates an expression in a stopped program, with the meaning that it would have in the kernel.
// docs/expressions.md says what it takes.
#pragma once

#include "lib/opencl/clc/debuggee.hpp"

namespace cldbg::clc {

// All throw Invalid or Undefined, and Error past the limits of length and nesting.

// The result has not been read if the expression is an lvalue.
Handle evaluate(std::string_view text, const Debuggee& debuggee);

// Something of the expression's type. Nothing is written or called.
Handle evaluate_type(std::string_view text, const Debuggee& debuggee);

bool evaluate_condition(std::string_view text, const Debuggee& debuggee);

} // namespace cldbg::clc
