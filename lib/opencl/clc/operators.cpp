#include "lib/opencl/clc/operators.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/lanes.hpp"

#include <algorithm>
#include <cmath>

namespace cldbg::clc {
namespace {

constexpr BinaryOperator operator_table[] = {
    {"*", 12, "arithmetic"}, {"/", 12, "arithmetic"}, {"%", 12, "arithmetic"},
    {"+", 11, "arithmetic"}, {"-", 11, "arithmetic"}, {"<<", 10, "shift"},
    {">>", 10, "shift"},     {"<", 9, "comparison"},  {">", 9, "comparison"},
    {"<=", 9, "comparison"}, {">=", 9, "comparison"}, {"==", 8, "comparison"},
    {"!=", 8, "comparison"}, {"&", 7, "bitwise"},     {"^", 6, "bitwise"},
    {"|", 5, "bitwise"},     {"&&", 4, "logical"},    {"||", 3, "logical"},
    {",", 1, "comma"},
};

void require(bool condition, const char* rule) {
  if (!condition)
    throw Invalid(rule);
}

Type promoted(Type type) {
  return type.is_vector() || type.scalar >= Scalar::i32 ? type : int_type;
}

// The usual arithmetic conversions.
Type common_type(Type left, Type right) {
  if (!left.is_vector() && !right.is_vector())
    return promoted({std::max(left.scalar, right.scalar), 1});
  if (left.is_vector() && right.is_vector()) {
    require(left == right, "vector operands must have one type");
    return left;
  }
  const Type vector = left.is_vector() ? left : right;
  const Type scalar = left.is_vector() ? right : left;
  require(scalar.scalar <= vector.scalar, "a scalar must not outrank the vector's elements");
  if (scalar.is_bool())
    throw Undefined("true may widen to 1 or to -1 beside a vector");
  return vector;
}

Lane integer_result(Integer exact, Type type) {
  if (type.is_signed_integer() && exact != wrap(exact, type))
    throw Undefined("the result overflows " + type.element().name());
  return {.integer = wrap(exact, type)};
}

Lane integer_operation(char op, Integer left, Integer right, Type type) {
  if ((op == '/' || op == '%') && right == 0)
    throw Undefined("an integer is divided by zero");
  switch (op) {
  case '+':
    return integer_result(left + right, type);
  case '-':
    return integer_result(left - right, type);
  case '*': // The product of two ulongs needs the sign bit too.
    return integer_result(static_cast<Integer>(static_cast<unsigned __int128>(left) * right), type);
  case '/':
    return integer_result(left / right, type);
  case '%':
    return {.integer = left - integer_result(left / right, type).integer * right};
  case '&':
    return {.integer = left & right};
  case '|':
    return {.integer = left | right};
  default:
    return {.integer = left ^ right};
  }
}

double in_double(char op, double left, double right) {
  switch (op) {
  case '+':
    return left + right;
  case '-':
    return left - right;
  case '*':
    return left * right;
  case '/':
    return left / right;
  default:
    throw Invalid("the operator takes integers");
  }
}

Lane float_operation(char op, double left, double right, Type type) {
  const double wide = in_double(op, left, right);
  const double rounded = round_to(wide, type);
  if (type.scalar == Scalar::f16 && op != '/' && rounded != wide && !std::isnan(wide))
    throw Undefined("a device may keep more precision than half has");
  return {.real = rounded};
}

template <typename Number>
bool compare(std::string_view op, Number left, Number right) {
  if (op == "!=")
    return left != right;
  return (op.front() == '<' && left < right) || (op.front() == '>' && left > right) ||
         (op.back() == '=' && left == right);
}

Value shift(bool to_left, const Value& left, const Value& count) {
  require(!left.type.is_float() && !count.type.is_float(), "a shift takes integers");
  require(!count.type.is_vector() || count.type.width == left.type.width,
          "a vector of counts must be as wide as what it shifts");
  require(!left.type.is_vector() || !count.type.is_bool(), "a vector is not shifted by a bool");
  const Type type = promoted(left.type);
  return each_lane(type, [&](int at) {
    const Integer number = left.lane(at).integer;
    const auto bits = static_cast<int>(count.lane(at).integer & (type.element_bits() - 1));
    if (to_left && number < 0)
      throw Undefined("a negative number is shifted left");
    return to_left ? integer_result(number << bits, type) : Lane{.integer = number >> bits};
  });
}

// The lanes of .lo, .hi, .even or .odd; none for another selector.
std::vector<int> half_of_lanes(int width, std::string_view selector) {
  const int half = (width + 1) / 2;
  const struct {
    std::string_view name;
    int first, step;
  } halves[] = {{"lo", 0, 1}, {"hi", half, 1}, {"even", 0, 2}, {"odd", 1, 2}};
  std::vector<int> lanes;
  for (const auto& [name, first, step] : halves)
    for (int at = 0; name == selector && at < half; ++at)
      lanes.push_back(first + at * step);
  if (!lanes.empty() && lanes.back() >= width)
    throw Undefined("a vector of three has no fourth component");
  return lanes;
}

Value reinterpret(Type type, const Value& operand) {
  require(type.element_size() == operand.type.element_size(), "as_type keeps the size");
  return each_lane(type, [&](int at) {
    Lane lane = from_bits(to_bits(operand.lanes[at], operand.type), type);
    if (std::isnan(lane.real) || std::isnan(operand.lanes[at].real))
      throw Undefined("the bits of a NaN are not specified");
    if (type.is_float())
      lane.real = round_to(lane.real, type);
    return lane;
  });
}

Number whole_number(Number number, std::string_view rounding) {
  if (rounding == "rte")
    return std::rint(number);
  if (rounding == "rtp")
    return std::ceil(number);
  return rounding == "rtn" ? std::floor(number) : std::trunc(number);
}

Lane convert_with(const Conversion& conversion, const Value& scalar) {
  const Type type = conversion.type.element();
  const Lane& lane = scalar.lanes[0];
  const Number exact = scalar.type.is_float() ? lane.real : static_cast<Number>(lane.integer);
  if (type.is_float()) {
    const Lane nearest = convert(scalar, type).lanes[0];
    const bool must_rise =
        conversion.rounding == "rtp" || (conversion.rounding == "rtz" && exact < 0);
    const bool must_fall =
        conversion.rounding == "rtn" || (conversion.rounding == "rtz" && exact > 0);
    const bool is_on_wrong_side =
        (must_rise && nearest.real < exact) || (must_fall && nearest.real > exact);
    return is_on_wrong_side ? neighbour(nearest, type, must_rise) : nearest;
  }
  const Number whole = whole_number(exact, conversion.rounding);
  if (conversion.saturates) {
    const Number clamped = std::clamp<Number>(whole, least(type), greatest(type));
    return {.integer = std::isnan(whole) ? 0 : static_cast<Integer>(clamped)};
  }
  if (!scalar.type.is_float())
    return convert(scalar, type).lanes[0];
  return convert({scalar.type, {{.real = static_cast<double>(whole)}}}, type).lanes[0];
}

} // namespace

const BinaryOperator* find_binary_operator(std::string_view text) {
  for (const auto& op : operator_table)
    if (op.text == text)
      return &op;
  return nullptr;
}

Value apply_unary(std::string_view op, const Value& operand) {
  if (op == "!")
    return each_truth(operand.type, [&](int at) { return operand.lanes[at].is_zero(); });
  const Type type = promoted(operand.type);
  require(op != "~" || !type.is_float(), "~ takes an integer");
  return each_lane(type, [&](int at) {
    const Lane& lane = operand.lanes[at];
    if (op == "+")
      return lane;
    if (op == "~")
      return Lane{.integer = wrap(~lane.integer, type)};
    return type.is_float() ? Lane{.real = -lane.real} : integer_result(-lane.integer, type);
  });
}

Value apply_binary(std::string_view op, const Value& left, const Value& right) {
  const auto family = find_binary_operator(op)->family;
  if (family == "comma")
    return right;
  if (family == "shift")
    return shift(op == "<<", left, right);

  const Type type = common_type(left.type, right.type);
  const bool keeps_operands = family == "logical" && !type.is_vector();
  const Value a = keeps_operands ? left : convert(left, type);
  const Value b = keeps_operands ? right : convert(right, type);
  if (family == "logical")
    return each_truth(type, [&](int at) {
      const bool first = !a.lanes[at].is_zero(), second = !b.lanes[at].is_zero();
      return op == "&&" ? first && second : first || second;
    });
  if (family == "comparison")
    return each_truth(type, [&](int at) {
      return type.is_float() ? compare(op, a.lanes[at].real, b.lanes[at].real)
                             : compare(op, a.lanes[at].integer, b.lanes[at].integer);
    });
  return each_lane(type, [&](int at) {
    return type.is_float()
               ? float_operation(op[0], a.lanes[at].real, b.lanes[at].real, type)
               : integer_operation(op[0], a.lanes[at].integer, b.lanes[at].integer, type);
  });
}

Value apply_conditional(const Value& condition, const Value& chosen, const Value& other) {
  require(!condition.type.is_float(), "a condition is not floating");
  Type type = common_type(chosen.type, other.type);
  if (!condition.type.is_vector()) {
    // Compilers promote the scalar first, and then find that it outranks the elements.
    require(!type.is_vector() || chosen.type == other.type || type.scalar >= Scalar::i32,
            "a scalar does not mix with a vector of narrow elements here");
    return convert(condition.lanes[0].is_zero() ? other : chosen, type);
  }
  if (!type.is_vector()) {
    require(chosen.type == other.type && !chosen.type.is_bool(), "scalar choices have one type");
    type = {chosen.type.scalar, condition.type.width};
  }
  require(truth_type(type) == truth_type(condition.type),
          "a vector condition has the shape of its choices");
  const Value a = convert(chosen, type), b = convert(other, type);
  return each_lane(type, [&](int at) {
    const bool top_bit = to_bits(condition.lanes[at], condition.type) >> (type.element_bits() - 1);
    return (top_bit ? a : b).lanes[at];
  });
}

Value apply_cast(Type type, const Value& operand) {
  require(!operand.type.is_vector() || operand.type == type, "a vector is not cast");
  if (!operand.type.is_bool() || !type.is_vector())
    return convert(operand, type);
  if (type.is_float())
    throw Undefined("true may become 1 or -1 in a floating vector");
  return integer_value(type, wrap(-operand.lanes[0].integer, type));
}

Value apply_vector_literal(Type type, const std::vector<Value>& parts) {
  Value result{type, {}};
  for (const Value& part : parts) {
    require(!part.type.is_vector() || part.type.scalar == type.scalar,
            "a vector in a literal has the literal's element type");
    const Value converted = convert(part, {type.scalar, part.type.width});
    result.lanes.insert(result.lanes.end(), converted.lanes.begin(), converted.lanes.end());
  }
  require(parts.size() > 1 && std::ssize(result.lanes) == type.width,
          "a literal gives every component");
  return result;
}

std::vector<int> selected_lanes(int width, std::string_view selector) {
  std::vector<int> lanes = half_of_lanes(width, selector);
  if (!lanes.empty())
    return lanes;
  std::string_view letters = selector.find_first_of("xyzw") == 0 ? "xyzw" : "rgba";
  const bool numbered = selector.starts_with('s') || selector.starts_with('S');
  if (numbered) {
    letters = "0123456789abcdef";
    selector.remove_prefix(1);
  }
  for (const char letter : selector) {
    const auto lane = letters.find(numbered ? static_cast<char>(std::tolower(letter)) : letter);
    require(lane < static_cast<std::size_t>(width), "the vector has no such component");
    lanes.push_back(static_cast<int>(lane));
  }
  return lanes;
}

Value apply_swizzle(const Value& vector, std::string_view selector) {
  require(vector.type.is_vector(), "only a vector has components");
  const auto lanes = selected_lanes(vector.type.width, selector);
  const Type type{vector.type.scalar, static_cast<int>(lanes.size())};
  require(type.width == 1 || std::count(vector_widths, std::end(vector_widths), type.width) > 0,
          "no vector has that many components");
  return each_lane(type, [&](int at) { return vector.lanes[lanes[at]]; });
}

Conversion find_conversion(std::string_view function) {
  const auto words = split(function, '_');
  const auto type = words.size() > 1 ? find_data_type(words[1]) : std::nullopt;
  Conversion conversion{.type = type.value_or(Type{}), .keeps_bits = words[0] == "as"};
  std::size_t used = 2;
  if (words[0] == "convert" && used < words.size() && words[used] == "sat" &&
      !conversion.type.is_float()) {
    conversion.saturates = true;
    ++used;
  }
  for (const std::string_view mode : {"rte", "rtz", "rtp", "rtn"})
    if (words[0] == "convert" && words.back() == mode)
      conversion.rounding = mode;
  used += !conversion.rounding.empty();
  if (!type || (words[0] != "convert" && !conversion.keeps_bits) || used != words.size())
    throw Invalid("there is no function " + std::string(function));
  return conversion;
}

Value apply_conversion(std::string_view function, const Value& operand) {
  const Conversion conversion = find_conversion(function);
  require(!operand.type.is_bool(), "a conversion function takes no bool");
  require(conversion.type.width == operand.type.width, "a conversion keeps the width");
  if (conversion.keeps_bits)
    return reinterpret(conversion.type, operand);
  return each_lane(conversion.type,
                   [&](int at) { return convert_with(conversion, operand.component(at)); });
}

int allowed_ulps(std::string_view op, Type result) {
  // 2.5 ULP from the exact quotient is up to 3 from the rounded one. Doubles are rounded correctly.
  return op == "/" && result.is_float() && result.scalar != Scalar::f64 ? 3 : 0;
}

} // namespace cldbg::clc
