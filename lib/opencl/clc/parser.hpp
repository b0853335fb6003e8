#pragma once

#include "lib/opencl/clc/expression.hpp"

namespace cldbg::clc {

constexpr std::size_t max_expression_length = 4000;

// What a name stands for, or null.
using Scope = std::function<ExpressionPtr(const std::string&)>;

// Throws Error for text that is no expression without side effects, Undefined where the
// specification fixes no result, and Invalid for what the model cannot evaluate.
ExpressionPtr parse_expression(const std::string& text, const Scope& scope);

// The variables that the text names, for an expression that the model cannot evaluate.
Expressions named_variables(const std::string& text, const Scope& scope);

} // namespace cldbg::clc
