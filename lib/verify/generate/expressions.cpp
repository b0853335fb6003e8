#include "lib/verify/generate/expressions.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::generate {
namespace {

using Forms = std::vector<std::string>;

constexpr clc::Type uint_type{Scalar::u32, 1};

std::string one_of_type(clc::Type type) {
  return type.is_vector() ? fmt::format("({})(1)", type.name()) : fmt::format("({})1", type.name());
}

// No sum of signed numbers, which could overflow. Floats are multiplied only by powers of two, so
// that a fused multiply-add gives the same result.
Forms operations_on(clc::Type type) {
  if (type.is_float())
    return {"($ + $)", "($ - $)", "($ * 0.5f)", "(2.0f * $)", "fabs($)"};
  Forms forms = {"($ & $)", "($ | $)", "($ ^ $)", "min($, $)", "max($, $)", "add_sat($, $)"};
  const bool wraps_around = !type.is_signed_integer() && type.element_bits() >= 32;
  if (wraps_around)
    forms.insert(forms.end(), {"($ + $)", "($ - $)", "($ * $)", "($ >> 3)", "($ << 5)", "($ / 7)"});
  const bool is_promoted = !type.is_vector() && type.element_bits() < 32;
  if (is_promoted)
    for (std::string& form : forms)
      form.insert(0, "(" + type.name() + ")");
  return forms;
}

// A conversion that is defined for every value. Floats stay small, and so finite.
std::string conversion_form(clc::Type from, clc::Type to) {
  if (from == to)
    return "$";
  if (to.is_float())
    return fmt::format("convert_{}(convert_{}_sat($))", to.name(),
                       clc::Type{Scalar::i16, to.width}.name());
  if (!to.is_vector() && !to.is_signed_integer() && !from.is_float())
    return "(" + to.name() + ")$";
  return fmt::format("convert_{}_sat($)", to.name());
}

} // namespace

clc::Type ExpressionMaker::any_type() {
  constexpr Scalar scalars[] = {Scalar::i8,  Scalar::u8,  Scalar::i16, Scalar::u16,
                                Scalar::i32, Scalar::i32, Scalar::u32, Scalar::u32,
                                Scalar::i64, Scalar::u64, Scalar::f32, Scalar::f32};
  const Scalar scalar = choices_.pick(scalars);
  return {scalar, choices_.one_in(4) ? choices_.pick(clc::vector_widths) : 1};
}

Expression ExpressionMaker::literal(clc::Type type) {
  const std::size_t number = 2 + choices_.below(120);
  std::string text = std::to_string(number);
  if (type.is_float())
    text += ".25f";
  if (type.is_vector())
    text = fmt::format("({})({})", type.name(), text);
  else if (type != clc::int_type && !type.is_float())
    text = fmt::format("({}){}", type.name(), text);
  return {.form = text, .constant = one_of_type(type)};
}

Expression ExpressionMaker::place(const Access& access) {
  Expression named{.form = access.form, .needs = access.variable};
  for (const std::size_t bound : access.bounds)
    named.operands.push_back(index(bound));
  return named;
}

Expression ExpressionMaker::index(std::size_t bound) {
  if (choices_.one_in(2))
    return {.form = std::to_string(choices_.below(bound)), .constant = "0"};
  return {.form = fmt::format("$ % {}", bound), .operands = {leaf(uint_type)}, .constant = "0"};
}

Expression ExpressionMaker::leaf(clc::Type type) {
  std::vector<const Access*> fitting;
  for (const Access& access : visible_)
    if (access.type.width == type.width)
      fitting.push_back(&access);
  if (fitting.empty() || choices_.one_in(6))
    return type.is_vector() ? vector_of_parts(type) : literal(type);
  const Access& access = *choices_.pick(fitting);
  return {.form = conversion_form(access.type, type),
          .operands = {place(access)},
          .constant = one_of_type(type)};
}

// Its components differ, so that a debugger that mixes them up is seen.
Expression ExpressionMaker::vector_of_parts(clc::Type type) {
  Expression vector{.form = "(" + type.name() + ")($", .constant = one_of_type(type)};
  vector.operands.push_back(leaf(type.element()));
  for (int lane = 1; lane < type.width; ++lane)
    vector.form += fmt::format(", {}", choices_.below(100));
  vector.form += ")";
  return vector;
}

Expression ExpressionMaker::operation(clc::Type type, int depth) {
  Expression made{.form = choices_.pick(operations_on(type)), .constant = one_of_type(type)};
  for (auto holes = std::ranges::count(made.form, '$'); holes > 0; --holes)
    made.operands.push_back(value(type, depth - 1));
  return made;
}

Expression ExpressionMaker::value(clc::Type type, int depth) {
  if (depth == 0 || choices_.one_in(2))
    return leaf(type);
  if (!choices_.one_in(8))
    return operation(type, depth);
  return {.form = "(" + type.name() + ")($ ? $ : $)",
          .operands = {condition(), leaf(type), leaf(type)},
          .constant = one_of_type(type)};
}

Expression ExpressionMaker::condition() {
  if (choices_.one_in(6))
    return {.form = choices_.one_in(2) ? "($ && $)" : "($ || $)",
            .operands = {condition(), condition()},
            .constant = "1"};
  if (choices_.one_in(2))
    return {.form = "$ % 3 != 0", .operands = {leaf(uint_type)}, .constant = "1"};
  const clc::Type type = any_type().element();
  return {.form = "$ < $", .operands = {leaf(type), leaf(type)}, .constant = "1"};
}

} // namespace cldbg::generate
