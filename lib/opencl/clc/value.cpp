#include "lib/opencl/clc/value.hpp"

#include "lib/base/support/error.hpp"
#include "lib/opencl/clc/lanes.hpp"
#include "lib/opencl/clc/tolerance.hpp"
#include "lib/opencl/clc/value_node.hpp"

#include <bit>
#include <cfloat>
#include <cmath>
#include <fmt/core.h>
#include <utility>

namespace cldbg::clc {
namespace {

double nearest(double number, Type type) {
  return from_bits(to_bits({.real = number}, type), type).real;
}

double to_floating(const Lane& lane, Type from, Type to) {
  if (from.is_float())
    return round_to(lane.real, to);
  if (to.scalar == Scalar::f32) // By way of double, a long would be rounded twice.
    return static_cast<float>(lane.integer);
  return round_to(static_cast<double>(lane.integer), to);
}

Integer to_integer(const Lane& lane, Type from, Type to) {
  if (!from.is_float() && !to.is_signed_integer())
    return wrap(lane.integer, to);
  if (!from.is_float() || std::fabs(lane.real) < 0x1p65) { // Integer can hold it.
    const Integer whole = from.is_float() ? static_cast<Integer>(lane.real) : lane.integer;
    if (whole >= least(to) && whole <= greatest(to))
      return whole;
  }
  throw Undefined("a value is converted to " + to.element().name() + ", which cannot hold it");
}

Lane convert_lane(const Lane& lane, Type from, Type to) {
  if (to.is_bool())
    return {.integer = !lane.is_zero()};
  if (to.is_float())
    return {.real = to_floating(lane, from, to)};
  return {.integer = to_integer(lane, from, to)};
}

bool same_lane(const Lane& left, const Lane& right, Type type, int ulps) {
  if (!type.is_float())
    return left.integer == right.integer;
  if (std::isnan(left.real) || std::isnan(right.real))
    return std::isnan(left.real) && std::isnan(right.real);
  return std::signbit(left.real) == std::signbit(right.real) &&
         std::cmp_less_equal(ulp_distance(type.scalar, to_bits(left, type), to_bits(right, type)),
                             ulps);
}

std::string lane_text(const Lane& lane, Type type) {
  if (type.is_bool())
    return lane.is_zero() ? "false" : "true";
  char bytes[sizeof(std::uint64_t)];
  store(bytes, to_bits(lane, type));
  return format_scalar(type.scalar, bytes);
}

std::optional<Lane> lane_from_text(std::string_view text, Type type) {
  if (text == "true" || text == "false")
    return type.is_float() ? std::nullopt : std::optional(Lane{.integer = text == "true"});
  try {
    if (type.is_float()) // Rounded as by a cast, which may give an infinity.
      return Lane{.real = nearest(static_cast<double>(parse_number(Scalar::f64, text)), type)};
    const auto number = static_cast<Integer>(parse_number(type.scalar, text));
    const bool is_decimal = text.find_first_not_of("-0123456789") == text.npos;
    return is_decimal && number <= greatest(type) ? std::optional(Lane{.integer = number})
                                                  : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string lane_source(const Lane& lane, Type type) {
  if (!type.is_float()) {
    if (lane.integer == least({Scalar::i64}))
      return "LONG_MIN";
    return lane_text(lane, type) + (lane.integer > greatest({Scalar::i64}) ? "UL" : "");
  }
  if (std::isnan(lane.real))
    return "NAN";
  if (std::isinf(lane.real))
    return lane.real < 0 ? "-INFINITY" : "INFINITY";
  const bool is_double = type.scalar == Scalar::f64;
  std::string text = lane_text(lane, {is_double ? Scalar::f64 : Scalar::f32});
  if (text.find_first_of(".e") == std::string::npos)
    text += ".0";
  return is_double ? text : text + "f";
}

std::string join_lanes(const Value& value, std::string (*write)(const Lane&, Type)) {
  std::string text;
  for (const Lane& lane : value.lanes)
    text += (text.empty() ? "" : ", ") + write(lane, value.type);
  return text;
}

} // namespace

Value integer_value(Type type, Integer number) {
  return {type, std::vector<Lane>(type.width, {.integer = number})};
}

Integer least(Type type) {
  return type.is_signed_integer() ? -greatest(type) - 1 : 0;
}

Integer greatest(Type type) {
  return type.is_bool() ? 1 : (Integer{1} << (type.element_bits() - type.is_signed_integer())) - 1;
}

double greatest_finite(Type type) {
  return from_bits(to_bits({.real = INFINITY}, type) - 1, type).real;
}

Type integer_type(int element_size, bool is_signed, int width) {
  const int rank = static_cast<int>(Scalar::i8) + 2 * std::countr_zero(unsigned(element_size));
  return {static_cast<Scalar>(rank + !is_signed), width};
}

double least_normal(Type type) {
  return type.scalar == Scalar::f16 ? 0x1p-14 : type.scalar == Scalar::f32 ? FLT_MIN : DBL_MIN;
}

Lane neighbour(const Lane& lane, Type type, bool is_above) {
  if (lane.real == 0)
    return {.real = std::copysign(from_bits(1, type).real, is_above ? 1 : -1)};
  const bool grows = is_above == (lane.real > 0);
  return from_bits(to_bits(lane, type) + (grows ? 1 : -1), type);
}

Integer wrap(Integer number, Type type) {
  const Integer modulus = Integer{1} << type.element_bits();
  const Integer low = number & (modulus - 1);
  return low > greatest(type) ? low - modulus : low;
}

double round_to(double number, Type type) {
  if (number != 0 && std::fabs(number) < least_normal(type))
    throw Undefined("a device may flush a subnormal " + type.element().name() + " to zero");
  return nearest(number, type);
}

Value convert(const Value& value, Type type) {
  if (value.type == type)
    return value;
  Value result{type, {}};
  for (int at = 0; at < type.width; ++at)
    result.lanes.push_back(convert_lane(value.lane(at), value.type, type));
  return result;
}

std::uint64_t to_bits(const Lane& lane, Type type) {
  switch (type.scalar) {
  case Scalar::f16:
    return Half(lane.real).bits;
  case Scalar::f32:
    return std::bit_cast<std::uint32_t>(static_cast<float>(lane.real));
  case Scalar::f64:
    return std::bit_cast<std::uint64_t>(lane.real);
  default:
    return static_cast<std::uint64_t>(lane.integer & ((Integer{1} << type.element_bits()) - 1));
  }
}

Lane from_bits(std::uint64_t bits, Type type) {
  switch (type.scalar) {
  case Scalar::f16:
    return {.real = std::bit_cast<Half>(static_cast<std::uint16_t>(bits))};
  case Scalar::f32:
    return {.real = std::bit_cast<float>(static_cast<std::uint32_t>(bits))};
  case Scalar::f64:
    return {.real = std::bit_cast<double>(bits)};
  default:
    return {.integer = wrap(bits, type)};
  }
}

Value load_value(Type type, const char* place) {
  Value value{type, {}};
  for (int at = 0; at < type.width; ++at, place += type.element_size())
    value.lanes.push_back(from_bits(load_bits(type.scalar, place), type));
  return value;
}

bool same_value(const Value& left, const Value& right, int ulps) {
  if (left.type != right.type)
    return false;
  for (int at = 0; at < left.type.width; ++at)
    if (!same_lane(left.lanes[at], right.lanes[at], left.type, ulps))
      return false;
  return true;
}

std::string to_text(const Value& value) {
  const auto lanes = join_lanes(value, lane_text);
  return value.type.is_vector() ? "{" + lanes + "}" : lanes;
}

std::optional<Value> from_text(std::string_view text, Type type) {
  const auto shown = parse_value_text(text);
  if (!shown)
    return std::nullopt;
  Value value{type, {}};
  for (const ValueNode& node : shown->is_list ? shown->items : std::vector{*shown}) {
    const auto lane = lane_from_text(node.word, type);
    if (!lane)
      return std::nullopt;
    value.lanes.push_back(*lane);
  }
  value.type.width = static_cast<int>(value.lanes.size());
  return value;
}

std::string to_source(const Value& value) {
  const auto lanes = join_lanes(value, lane_source);
  return value.type.is_vector() ? fmt::format("({})({})", value.type.name(), lanes) : lanes;
}

} // namespace cldbg::clc
