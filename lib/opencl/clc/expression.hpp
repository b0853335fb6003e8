#pragma once

#include "lib/opencl/clc/object.hpp"
#include "lib/opencl/clc/syntax.hpp"

#include <functional>

namespace cldbg::clc {

struct Expression;
using ExpressionPtr = std::shared_ptr<const Expression>;
using Expressions = std::vector<ExpressionPtr>;

// An expression with the value that the specification gives it.
struct Expression {
  Form form = Form::variable;
  std::string word;
  Expressions operands;
  VariablePtr variable;
  std::string text;

  Shape shape = Shape::number;
  Value value;                  // Of a number.
  Address target;               // Of a pointer.
  std::optional<Address> place; // Of an lvalue.
  int ulps = 0;                 // How far a right answer may be from the value.
  bool has_fixed_type = true;   // False where compilers and the specification differ.

  bool is_number() const { return shape == Shape::number; }
  Type type() const { return value.type; }
  // The kind of operation: "shift", "swizzle", "cast".
  std::string family() const;
};

// Every name that family() gives.
std::span<const std::string_view> families();

ExpressionPtr make_variable(const VariablePtr& variable);
// Throws Invalid or Undefined.
ExpressionPtr make(Form form, const std::string& word, Expressions operands = {});
ExpressionPtr make_opaque(const std::string& text, const Expressions& variables,
                          const Value& value);

// The same operation on other operands. Throws Invalid or Undefined.
ExpressionPtr with_operands(const ExpressionPtr& expression, Expressions operands);

// Operands before their operation.
void visit(const ExpressionPtr& root, const std::function<void(const ExpressionPtr&)>& visitor);

// Rebuilds ROOT from the top. Where REPLACE returns an expression, that stands for the whole part.
ExpressionPtr rewrite(const ExpressionPtr& root,
                      const std::function<ExpressionPtr(const ExpressionPtr&)>& replace);

// Each once, in the order of the text.
std::vector<VariablePtr> variables_of(const ExpressionPtr& root);

} // namespace cldbg::clc
