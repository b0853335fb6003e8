// The part of the generator that calls built-in functions.
#include "lib/verify/crosscheck/generator.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::crosscheck {
namespace {

// Not every runtime that has half has its functions.
bool is_callable(const Overload& overload, Features features) {
  features.fp16 = false;
  return std::ranges::all_of(overload.parameters, [&](Type type) { return features.has(type); });
}

// The kernels may be compiled as OpenCL C 1.2, which lacks ctz.
bool is_on_every_device(const Builtin& builtin) {
  return builtin.name != "ctz";
}

} // namespace

void Generator::list_calls() {
  for (const Builtin& builtin : builtins())
    for (const Overload& overload : overloads_of(builtin))
      if (is_on_every_device(builtin) && is_callable(overload, variables_.features()))
        calls_by_result_[overload.result.name()].push_back({&builtin, &overload});
}

// Each function is as likely as any other, whatever the number of its overloads.
ExpressionPtr Generator::any_call(int depth) {
  const Builtin& builtin = builtins()[below(builtins().size())];
  if (!is_on_every_device(builtin))
    throw Invalid("the device may lack the function");
  const auto& overloads = overloads_of(builtin);
  const bool prefers_scalars = one_in(2);
  for (int attempt = 0;; ++attempt) {
    const Overload& overload = overloads[below(overloads.size())];
    const bool is_passed_over =
        prefers_scalars && overload.parameters[0].is_vector() && attempt < 20;
    if (!is_passed_over && is_callable(overload, variables_.features()))
      return call_of({&builtin, &overload}, depth);
  }
}

ExpressionPtr Generator::call(Type type, int depth) {
  const auto found = calls_by_result_.find(type.name());
  if (found == calls_by_result_.end())
    throw Invalid("no function returns that type");
  return call_of(pick(found->second), depth);
}

ExpressionPtr Generator::call_of(Call chosen, int depth) {
  Expressions arguments;
  for (const Type parameter : chosen.overload->parameters) {
    // Another type leaves the choice of the overload to the rules of conversion.
    const bool is_converted = !arguments.empty() && one_in(12);
    arguments.push_back(argument(is_converted ? any_scalar() : parameter, depth));
  }
  auto made = make(Form::call, chosen.builtin->name, arguments);
  if (made->type() != chosen.overload->result)
    throw Invalid("another overload is chosen");
  return made;
}

// The variables hold only small whole numbers and edges, where maths functions are at their
// easiest.
ExpressionPtr Generator::argument(Type type, int depth) {
  if (!type.is_float() || type.scalar == Scalar::f16 || one_in(3))
    return expression(type, depth);
  const std::size_t digits = 1000 + below(9000);
  const int exponent = pick(std::initializer_list<int>{-8, -5, -4, -4, -4, -3, -3, -2, 0});
  const char* suffix = type.scalar == Scalar::f32 ? "f" : "";
  const auto factor = make(Form::literal, fmt::format("{}e{}{}", digits, exponent, suffix));
  if (type.is_vector())
    return make(Form::binary, "*", {make_variable(variables_.of_type(type)[below(2)]), factor});
  return one_in(3) ? make(Form::unary, "-", {factor}) : factor;
}

std::string Generator::conversion_modes(Type type) {
  const std::string saturation = !type.is_float() && one_in(2) ? "_sat" : "";
  return saturation + pick(std::initializer_list<const char*>{"", "_rte", "_rtz", "_rtp", "_rtn"});
}

} // namespace cldbg::crosscheck
