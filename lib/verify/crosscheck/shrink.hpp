#pragma once

#include "lib/verify/crosscheck/variables.hpp"

namespace cldbg::crosscheck {

// How hard an expression is to read: first its operations, then its types and values.
using Cost = std::pair<std::size_t, std::size_t>;
Cost cost_of(const ExpressionPtr& expression, const Variables& variables);

// The outermost operation alone, on variables that hold its operands' values.
ExpressionPtr isolated(const ExpressionPtr& expression, const Variables& variables);

// Defined expressions that are one step from EXPRESSION and cost less, the cheapest first.
Expressions with_fewer_operations(const ExpressionPtr& expression, const Variables& variables);
Expressions plainer_in_any_way(const ExpressionPtr& expression, const Variables& variables);

// Gives the variables that were named after their values short names: int4_a, uint_b.
ExpressionPtr with_short_names(const ExpressionPtr& expression, const Variables& variables);

} // namespace cldbg::crosscheck
