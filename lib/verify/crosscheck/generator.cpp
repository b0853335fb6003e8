#include "lib/verify/crosscheck/generator.hpp"

#include "lib/opencl/clc/operators.hpp"

#include <fmt/core.h>

namespace cldbg::crosscheck {
namespace {

constexpr int max_depth = 3;
constexpr int max_height = 4; // A way through an array or a pointer counts in this, not in depth.
constexpr int tries = 6;

using Words = std::initializer_list<const char*>;

// The most operations and literals on any way down. Each costs the search a round.
int height(const Expression& node) {
  int below = 0;
  for (const auto& operand : node.operands)
    below = std::max(below, height(*operand));
  return node.variable ? 0 : below + 1;
}

} // namespace

Generator::Generator(const Variables& variables, std::uint64_t seed, bool calls_builtins)
    : SeededChoices(seed), variables_(variables), calls_builtins_(calls_builtins) {
  if (calls_builtins)
    list_calls();
}

ExpressionPtr Generator::next() {
  for (;;) {
    try {
      auto made = calls_builtins_ && one_in(3) ? any_call(static_cast<int>(below(2))) : any_root();
      if (height(*made) <= max_height)
        return made;
    } catch (const Invalid&) {
      continue;
    }
  }
}

ExpressionPtr Generator::any_root() {
  const Type type = any_type();
  return one_in(20) ? literal(type) : operation(type, 1 + static_cast<int>(below(max_depth)));
}

ExpressionPtr Generator::expression(Type type, int depth) {
  for (int attempt = 0; depth > 0 && attempt < tries; ++attempt) {
    try {
      auto made = operation(type, depth);
      if (made->type() == type && made->ulps == 0 && made->has_fixed_type)
        return made;
    } catch (const Invalid&) {
      continue;
    }
  }
  return leaf(type);
}

ExpressionPtr Generator::operation(Type type, int depth) {
  using Production = ExpressionPtr (Generator::*)(Type, int);
  const bool is_truth = type == truth_type(type);
  const std::pair<Production, int> weights[] = {
      {&Generator::arithmetic, 10},
      {&Generator::shift, type.is_float() ? 0 : 4},
      {&Generator::unary, 4},
      {&Generator::test, !is_truth          ? 0
                         : type.is_vector() ? 16
                                            : 32},
      {&Generator::conditional, 5},
      {&Generator::cast, type.is_vector() ? 3 : 10},
      {&Generator::conversion, calls_builtins_ ? 4 : 1},
      {&Generator::call, calls_builtins_ ? 5 : 0},
      {&Generator::comma, 1},
      {&Generator::vector_literal, type.is_vector() ? 2 : 0},
      {&Generator::swizzle, 5},
      {&Generator::size_query, type == size_type ? 30 : 0},
      {&Generator::access, type.is_vector() ? 0 : 3},
      {&Generator::pointer_test, type == int_type || type == difference_type ? 3 : 0},
  };
  std::vector<Production> urn;
  for (const auto& [production, weight] : weights)
    urn.insert(urn.end(), weight, production);
  const Production chosen = pick(urn);
  return (this->*chosen)(type, one_in(3) ? 0 : depth - 1);
}

ExpressionPtr Generator::leaf(Type type) {
  const bool has_literals = !type.is_vector() && type.scalar >= Scalar::i32;
  if (has_literals && one_in(3))
    if (auto made = literal(type); made->type() == type)
      return made;
  return make_variable(pick(variables_.of_type(type)));
}

ExpressionPtr Generator::literal(Type type) {
  if (type.is_bool())
    return make(Form::literal, pick(Words{"true", "false"}));
  if (type.is_float()) {
    const std::string digits =
        pick(Words{"0.0", "1.0", "0.5", "2.", ".25", "0.1", "1e3", "2.5E-2", "0x1.8p1", "0x1p-3"});
    const char* suffix = type.scalar == Scalar::f64   ? ""
                         : type.scalar == Scalar::f16 ? pick(Words{"h", "H"})
                                                      : pick(Words{"f", "F"});
    return make(Form::literal, digits + suffix);
  }
  if (type.element_size() == 1 || (type == int_type && one_in(10)))
    return make(Form::literal, pick(Words{"'a'", "'0'", "'\\n'", "'\\0'", "'\\x7f'", "'\\377'"}));

  const Integer edge =
      Integer{1} << pick(std::initializer_list<int>{5, 7, 8, 15, 16, 31, 32, 63, 64});
  const Integer wanted = one_in(2) ? below(5) : edge - 1 + below(3);
  const auto number = static_cast<std::uint64_t>(std::min(wanted, greatest(type)));
  auto text = fmt::format(fmt::runtime(pick(Words{"{}", "{}", "{:#x}", "{:#X}", "{:#o}"})), number);
  // A large number gets its type without a suffix too.
  if (number <= greatest(int_type) || number > greatest({Scalar::i64}) || one_in(2)) {
    if (!type.is_signed_integer())
      text += pick(Words{"u", "U"});
    if (type.element_size() == 8)
      text += pick(Words{"l", "L"});
  }
  return make(Form::literal, text);
}

// Two operands that the usual conversions bring to TYPE.
Expressions Generator::mixed_operands(Type type, int depth) {
  Type other = type;
  if (one_in(type.is_vector() ? 3 : 2))
    other = {std::min(any_scalar().scalar, type.scalar), 1};
  Expressions operands{expression(type, depth), expression(other, depth)};
  if (one_in(2))
    std::swap(operands[0], operands[1]);
  return operands;
}

ExpressionPtr Generator::arithmetic(Type type, int depth) {
  const char* op = type.is_float() ? pick(Words{"+", "-", "*", "/"})
                                   : pick(Words{"+", "-", "*", "/", "%", "&", "|", "^"});
  return make(Form::binary, op, mixed_operands(type, depth));
}

ExpressionPtr Generator::shift(Type type, int depth) {
  const char* op = pick(Words{"<<", ">>"});
  Type count = one_in(2) ? type : any_integer();
  count.width = one_in(2) ? type.width : 1;
  return make(Form::binary, op, {expression(type, depth), expression(count, depth)});
}

ExpressionPtr Generator::unary(Type type, int depth) {
  const char* op = pick(Words{"-", "-", "+", "~"});
  return make(Form::unary, op, {expression(type, depth)});
}

ExpressionPtr Generator::test(Type type, int depth) {
  const Type operands = type.is_vector() ? of_element_size(type) : any_scalar();
  if (one_in(8))
    return make(Form::unary, "!", {expression(operands, depth)});
  const char* op = pick(Words{"<", ">", "<=", ">=", "==", "!=", "&&", "&&", "||", "||"});
  if (type.is_vector() || one_in(3))
    return make(Form::binary, op, mixed_operands(operands, depth));
  // Integers of two types meet the most rules of conversion.
  return make(Form::binary, op,
              {expression(any_integer(), depth), expression(any_integer(), depth)});
}

ExpressionPtr Generator::conditional(Type type, int depth) {
  const bool selects = type.is_vector() && !one_in(3);
  const auto condition = expression(selects ? of_element_size(type) : any_integer(), depth);
  Expressions operands = mixed_operands(selects && one_in(8) ? type.element() : type, depth);
  operands.insert(operands.begin(), condition);
  return make(Form::conditional, "?:", operands);
}

ExpressionPtr Generator::cast(Type type, int depth) {
  const auto spelling = one_in(3) ? pick(spellings(type)) : type.name();
  return make(Form::cast, spelling, {expression(one_in(12) ? type : any_scalar(), depth)});
}

ExpressionPtr Generator::conversion(Type type, int depth) {
  const bool keeps_bits = one_in(2);
  const Type from = keeps_bits ? of_element_size(type) : Type{any_type().scalar, type.width};
  if (from.is_bool() || type.scalar == Scalar::f16 || from.scalar == Scalar::f16)
    throw Invalid("not every runtime has these conversions");
  const std::string modes = calls_builtins_ && !keeps_bits ? conversion_modes(type) : "";
  return make(Form::call, (keeps_bits ? "as_" : "convert_") + type.name() + modes,
              {expression(from, depth)});
}

ExpressionPtr Generator::comma(Type type, int depth) {
  return make(Form::binary, ",", {expression(any_type(), 0), expression(type, depth)});
}

ExpressionPtr Generator::vector_literal(Type type, int depth) {
  Expressions parts;
  const bool scalars_only = one_in(2);
  for (int left = type.width; left > 0;) {
    Type part{type.scalar, scalars_only ? 1 : pick(vector_widths)};
    if (part.width > left || part.width == type.width)
      part.width = 1;
    left -= part.width;
    parts.push_back(expression(part, one_in(type.width) ? depth : 0));
  }
  return make(Form::vector_literal, type.name(), parts);
}

ExpressionPtr Generator::swizzle(Type type, int depth) {
  if (type.is_bool())
    throw Invalid("there are no vectors of bool");
  Type from{type.scalar, pick(vector_widths)};
  std::string selector = ".";
  if (type.width != 3 && type.width != 16 && one_in(3)) {
    from.width = type.width == 2 && one_in(3) ? 3 : 2 * type.width;
    selector += pick(Words{"lo", "hi", "even", "odd"});
  } else {
    const bool lettered = from.width <= 4 && type.width <= 4 && !one_in(3);
    const char* letters = lettered ? pick(Words{"xyzw", "xyzw", "xyzw", "rgba"})
                                   : pick(Words{"0123456789abcdef", "0123456789ABCDEF"});
    selector += lettered ? "" : pick(Words{"s", "S"});
    for (int at = 0; at < type.width; ++at)
      selector += letters[below(from.width)];
  }
  return make(Form::member, selector, {expression(from, depth)});
}

ExpressionPtr Generator::size_query(Type, int depth) {
  const char* query = one_in(6) ? "vec_step" : "sizeof";
  if (one_in(2))
    return make(Form::type_query, fmt::format("{}({})", query, pick(spellings(any_type()))));
  auto operand = one_in(6) ? make_variable(pick(variables_.compounds())) : nullptr;
  if (operand && one_in(2))
    operand = step_into(operand, 0);
  return make(Form::call, query, {operand ? operand : expression(any_type(), depth)});
}

// A number inside an array or a record, or behind a pointer.
ExpressionPtr Generator::access(Type type, int depth) {
  auto reached = one_in(8) ? make(Form::unary, "&", {leaf(type)})
                           : make_variable(pick(variables_.compounds()));
  while (!reached->is_number())
    reached = step_into(reached, depth);
  return reached;
}

ExpressionPtr Generator::step_into(const ExpressionPtr& compound, int depth) {
  if (compound->shape == Shape::record) {
    const Object& record = compound->place->array[compound->place->index];
    return make(Form::member, "." + pick(record.parts).name, {compound});
  }
  const auto from = one_in(3) ? move_pointer(compound, depth) : compound;
  const Address at = make(Form::binary, "+", {from, make(Form::literal, "0")})->target;
  if (at.array[0].shape == Shape::record && one_in(2))
    return make(Form::member, "->" + pick(at.array[0].parts).name, {from});
  if (one_in(3))
    return make(Form::unary, "*", {from});
  Expressions operands{
      from, index(static_cast<std::ptrdiff_t>(below(at.array.size())) - at.index, depth)};
  if (one_in(8))
    std::swap(operands[0], operands[1]);
  return make(Form::subscript, "[]", operands);
}

// Another pointer into the same array.
ExpressionPtr Generator::move_pointer(const ExpressionPtr& pointer, int depth) {
  // The types of some pointers, each with its address space.
  const std::map<std::string, std::string> own_types = {{"global_ints", "__global int *"},
                                                        {"constant_ints", "constant int *"},
                                                        {"int_pointer", "volatile int *"},
                                                        {"ints", "volatile __private int *"}};
  if (const auto type = own_types.find(pointer->text); type != own_types.end() && one_in(2))
    return make(Form::cast, type->second, {pointer});
  const auto step = index(static_cast<std::ptrdiff_t>(below(4)) - 1, depth);
  switch (below(4)) {
  case 0:
    return make(Form::unary, "&", {make(Form::subscript, "[]", {pointer, step})});
  case 1:
    return make(Form::binary, "+", {step, pointer});
  default:
    return make(Form::binary, pick(Words{"+", "-"}), {pointer, step});
  }
}

// An integer of any type, with the wanted value.
ExpressionPtr Generator::index(std::ptrdiff_t wanted, int depth) {
  for (int attempt = 0; attempt < tries; ++attempt)
    if (auto made = expression(any_integer(), attempt == 0 ? depth : 0);
        made->value.lanes[0].integer == wanted)
      return made;
  const auto magnitude = make(Form::literal, std::to_string(std::abs(wanted)));
  return wanted < 0 ? make(Form::unary, "-", {magnitude}) : magnitude;
}

ExpressionPtr Generator::pointer_test(Type type, int depth) {
  const auto base = make_variable(pick(variables_.compounds()));
  const auto moved = move_pointer(base, depth);
  if (type == difference_type)
    return make(Form::binary, "-", {moved, one_in(2) ? base : move_pointer(base, depth)});
  if (one_in(6))
    return make(Form::unary, "!", {moved});
  const std::string op = pick(Words{"<", ">", "<=", ">=", "==", "!=", "&&", "||"});
  const bool is_logical = find_binary_operator(op)->family == "logical";
  return make(Form::binary, op, {moved, is_logical ? expression(any_scalar(), depth) : base});
}

// Scalars are as frequent as vectors, and int more than the rest: so it is in kernels.
Type Generator::any_type() {
  if (one_in(2))
    return pick(variables_.types());
  return one_in(4) ? int_type : one_in(10) ? size_type : any_scalar();
}

Type Generator::any_scalar() {
  return one_in(12) ? Type{Scalar::boolean, 1} : pick(variables_.types()).element();
}

Type Generator::any_integer() {
  Type type = any_scalar();
  while (type.is_float() || type.is_bool())
    type = any_scalar();
  return type;
}

Type Generator::of_element_size(Type like) {
  Type type = any_scalar();
  while (type.is_bool() || type.element_size() != like.element_size())
    type = any_scalar();
  return {type.scalar, like.width};
}

} // namespace cldbg::crosscheck
