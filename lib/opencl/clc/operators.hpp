#pragma once

// What the OpenCL C specification says of each operator on scalars and vectors. Every function
// throws Invalid for operands that it does not take, and Undefined where it fixes no result.

#include "lib/opencl/clc/value.hpp"

#include <span>

namespace cldbg::clc {

struct BinaryOperator {
  std::string_view text;
  int precedence; // Higher binds tighter.
  std::string_view family;
};

constexpr int comma_precedence = 1;
constexpr int conditional_precedence = 2;
constexpr int shift_precedence = 10;
constexpr int unary_precedence = 13;
constexpr int postfix_precedence = 14;

const BinaryOperator* find_binary_operator(std::string_view text);

// + - ~ !
Value apply_unary(std::string_view op, const Value& operand);
Value apply_binary(std::string_view op, const Value& left, const Value& right);
Value apply_conditional(const Value& condition, const Value& chosen, const Value& other);
Value apply_cast(Type type, const Value& operand);
Value apply_vector_literal(Type type, const std::vector<Value>& parts);
// The lanes that a selector such as "xy", "s3" or "odd" takes from a vector.
std::vector<int> selected_lanes(int width, std::string_view selector);
Value apply_swizzle(const Value& vector, std::string_view selector);

// What a name such as "as_int4" or "convert_int4_sat_rte" asks for.
struct Conversion {
  Type type;
  bool keeps_bits = false;
  bool saturates = false;
  std::string_view rounding; // Empty for the default.
};
Conversion find_conversion(std::string_view function);
Value apply_conversion(std::string_view function, const Value& operand);

// How far a device's result of the operation may be from the correctly rounded one.
int allowed_ulps(std::string_view op, Type result);

} // namespace cldbg::clc
