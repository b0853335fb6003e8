#pragma once

#include "lib/base/support/choices.hpp"
#include "lib/opencl/clc/builtins.hpp"
#include "lib/verify/crosscheck/variables.hpp"

namespace cldbg::crosscheck {

// Random expressions with a defined value. It knows the language, and nothing of any debugger.
// One seed gives the same expressions on every machine whose device has the same features.
class Generator : SeededChoices {
public:
  // A bare debugger has no built-in functions, so they are only called on request.
  Generator(const Variables& variables, std::uint64_t seed, bool calls_builtins = false);

  // A scalar or a vector.
  ExpressionPtr next();

private:
  struct Call {
    const Builtin* builtin;
    const Overload* overload;
  };

  ExpressionPtr any_root();

  // These aim at a type, and may throw Invalid. Only expression() is sure to hit it.
  ExpressionPtr expression(Type type, int depth);
  ExpressionPtr operation(Type type, int depth);
  ExpressionPtr leaf(Type type);
  ExpressionPtr literal(Type type);
  ExpressionPtr arithmetic(Type type, int depth);
  ExpressionPtr shift(Type type, int depth);
  ExpressionPtr unary(Type type, int depth);
  ExpressionPtr test(Type type, int depth);
  ExpressionPtr conditional(Type type, int depth);
  ExpressionPtr cast(Type type, int depth);
  ExpressionPtr conversion(Type type, int depth);
  ExpressionPtr comma(Type type, int depth);
  ExpressionPtr vector_literal(Type type, int depth);
  ExpressionPtr swizzle(Type type, int depth);
  ExpressionPtr size_query(Type type, int depth);
  ExpressionPtr access(Type type, int depth);
  ExpressionPtr pointer_test(Type type, int depth);
  ExpressionPtr call(Type type, int depth);

  void list_calls();
  ExpressionPtr any_call(int depth);
  ExpressionPtr call_of(Call chosen, int depth);
  ExpressionPtr argument(Type type, int depth);
  std::string conversion_modes(Type type);

  ExpressionPtr step_into(const ExpressionPtr& compound, int depth);
  ExpressionPtr move_pointer(const ExpressionPtr& pointer, int depth);
  ExpressionPtr index(std::ptrdiff_t wanted, int depth);
  Expressions mixed_operands(Type type, int depth);
  Type any_type();
  Type any_scalar();
  Type any_integer();
  Type of_element_size(Type like);

  const Variables& variables_;
  bool calls_builtins_;
  std::map<std::string, std::vector<Call>> calls_by_result_;
};

} // namespace cldbg::crosscheck
