#include "lib/opencl/clc/value.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/lanes.hpp"
#include "lib/opencl/clc/tolerance.hpp"

#include <bit>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <fmt/core.h>
#include <utility>

namespace cldbg::clc {
namespace {

struct FloatFormat {
  double least_normal;
  int digits; // Enough to tell any two values apart.
};

FloatFormat format_of(Type type) {
  switch (type.scalar) {
  case Scalar::f16:
    return {0x1p-14, 5};
  case Scalar::f32:
    return {FLT_MIN, 9};
  default:
    return {DBL_MIN, 17};
  }
}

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
  if (!type.is_float())
    return fmt::format("{}", lane.integer);
  if (std::isnan(lane.real))
    return "nan";
  return fmt::format("{:.{}g}", lane.real, format_of(type).digits);
}

template <typename Number>
std::optional<Number> whole_text_as(std::string_view text) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

std::optional<Lane> lane_from_text(std::string_view text, Type type) {
  if (type.is_float()) {
    const auto real = whole_text_as<double>(text);
    return real ? std::optional(Lane{.real = nearest(*real, type)}) : std::nullopt;
  }
  if (text == "true" || text == "false")
    return Lane{.integer = text == "true"};
  const bool negative = text.starts_with('-');
  const auto magnitude = whole_text_as<std::uint64_t>(text.substr(negative));
  const Integer number = Integer{magnitude.value_or(0)} * (negative ? -1 : 1);
  if (!magnitude || number < least(type) || number > greatest(type))
    return std::nullopt;
  return Lane{.integer = number};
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
  auto text =
      is_double ? fmt::format("{}", lane.real) : fmt::format("{}", static_cast<float>(lane.real));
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
  return format_of(type).least_normal;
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
  if (text.starts_with('{') && text.ends_with('}'))
    text = text.substr(1, text.size() - 2);
  Value value{type, {}};
  for (const auto piece : split(text, ',')) {
    const auto lane = lane_from_text(trim(piece), type);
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
