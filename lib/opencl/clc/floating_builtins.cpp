// The maths, common and geometric functions, with the bounds of the specification's full profile.
#include "lib/opencl/clc/builtins.hpp"
#include "lib/opencl/clc/lanes.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>

namespace cldbg::clc {
namespace {

using Bound = decltype(Builtin::error_bound);
// A formula is given one lane of each argument, and zeros after the last.
using Formula = Number (*)(Number x, Number y, Number z);

constexpr Number pi = std::numbers::pi_v<Number>;
constexpr double unbounded = INFINITY;

Lane rounded(Number exact, Type type) {
  const Lane lane{.real = static_cast<double>(exact)};
  const Lane nearest = from_bits(to_bits(lane, type), type);
  return nearest.is_zero() ? nearest : Lane{.real = round_to(lane.real, type)};
}

Number argument_lane(const Values& arguments, std::size_t which, int at) {
  if (which >= arguments.size())
    return 0;
  const Lane& lane = arguments[which].lane(at);
  return arguments[which].type.is_float() ? lane.real : static_cast<Number>(lane.integer);
}

auto by_lanes(Formula formula) {
  return [formula](const Values& arguments, Type type) {
    return each_lane(type, [&](int at) {
      return rounded(formula(argument_lane(arguments, 0, at), argument_lane(arguments, 1, at),
                             argument_lane(arguments, 2, at)),
                     type);
    });
  };
}

// ---- Bounds.

// For float and for double; and for each lane of the first argument, as many more.
Bound ulps(double single, double twice, double single_per_lane = 0, double twice_per_lane = 0) {
  return [=](const Values& arguments, const Value& result) {
    const int lanes = arguments[0].type.width;
    return result.type.scalar == Scalar::f64 ? twice + lanes * twice_per_lane
                                             : single + lanes * single_per_lane;
  };
}

Bound ulps(double both) {
  return ulps(both, both);
}

double epsilon_of(Type type) {
  return type.scalar == Scalar::f64 ? DBL_EPSILON : FLT_EPSILON;
}

// An absolute bound, in the ULPs of the result's smallest lane.
double in_ulps(double error, const Value& result) {
  double bound = 0;
  for (const Lane& lane : result.lanes) {
    if (!std::isnormal(lane.real) || std::fabs(lane.real) <= error)
      return unbounded;
    bound = std::max(bound, error / std::ldexp(epsilon_of(result.type), std::ilogb(lane.real)));
  }
  return bound;
}

double greatest_magnitude(const Values& arguments) {
  double greatest = 0;
  for (const Value& argument : arguments)
    for (const Lane& lane : argument.lanes)
      greatest = std::max(greatest, std::fabs(lane.real));
  return greatest;
}

// No device can keep to an absolute bound with large numbers, which lie further apart than that.
Bound absolute_for_float(double error) {
  return [=](const Values& given, const Value& result) {
    const bool applies = result.type.scalar == Scalar::f32 && greatest_magnitude(given) <= 256;
    return applies ? in_ulps(error, result) : unbounded;
  };
}

double bound_of_products(const Values& arguments, const Value& result, int operations) {
  const double greatest = greatest_magnitude(arguments);
  return in_ulps(greatest * greatest * operations * epsilon_of(result.type), result);
}

// Exact, but either of two zeros may be chosen.
double bound_of_choice(const Values& arguments, const Value&) {
  for (const Value& argument : arguments)
    for (const Lane& lane : argument.lanes)
      if (lane.real == 0 && std::signbit(lane.real))
        return unbounded;
  return 0;
}

// ---- Formulas that the C library lacks, or that have other edge cases there.

Number sine_of_turns(Number x) {
  const Number near_zero = std::remainder(x, 1);
  if (near_zero == 0)
    return std::copysign(Number{0}, x);
  const bool is_odd = std::fmod(x - near_zero, 2) != 0;
  return std::sin(pi * (is_odd ? -near_zero : near_zero));
}

Number cosine_of_turns(Number x) {
  return sine_of_turns(Number{0.5} - std::fabs(std::remainder(x, 2)));
}

Number power_of_positive(Number x, Number y) {
  const bool is_indefinite = ((x == 0 || std::isinf(x)) && y == 0) || (x == 1 && std::isinf(y));
  if (x < 0 || std::isnan(x) || std::isnan(y) || is_indefinite)
    return NAN;
  return std::pow(std::fabs(x), y);
}

Number root(Number x, Number degree) {
  const bool is_odd = std::fmod(degree, 2) != 0;
  if (degree == 0 || (x < 0 && !is_odd))
    return NAN;
  const Number magnitude = std::pow(std::fabs(x), 1 / degree);
  return is_odd ? std::copysign(magnitude, x) : magnitude;
}

// Of two numbers, the one whose magnitude is greater if SIGN is 1, and less if it is -1.
Number by_magnitude(Number x, Number y, int sign) {
  if (sign * std::fabs(x) > sign * std::fabs(y))
    return x;
  if (sign * std::fabs(y) > sign * std::fabs(x))
    return y;
  return sign * std::fmax(sign * x, sign * y);
}

Number sign_of(Number x) {
  if (std::isnan(x))
    return 0;
  return x == 0 ? x : std::copysign(Number{1}, x);
}

Number blend(Number x, Number y, Number share) {
  if (!(share >= 0 && share <= 1))
    throw Undefined("the third argument of mix is not from 0 to 1");
  return x + (y - x) * share;
}

Number smooth_step(Number low, Number high, Number x) {
  if (!(low < high) || std::isnan(x))
    throw Undefined("the edges of smoothstep are out of order, or an argument is a NaN");
  const Number t = std::fmin(std::fmax((x - low) / (high - low), 0), 1);
  return t * t * (3 - 2 * t);
}

// Each type by itself, as rounding twice can give another value.
Value fused(const Values& given, Type type) {
  return each_lane(type, [&](int at) {
    const double x = given[0].lane(at).real, y = given[1].lane(at).real, z = given[2].lane(at).real;
    return rounded(type.scalar == Scalar::f32 ? std::fmaf(x, y, z) : std::fma(x, y, z), type);
  });
}

Value next_after(const Values& given, Type type) {
  return each_lane(type, [&](int at) {
    const Lane &from = given[0].lane(at), &to = given[1].lane(at);
    if (std::isunordered(from.real, to.real))
      return Lane{.real = NAN};
    if (from.real == to.real)
      return to;
    return Lane{.real = round_to(neighbour(from, type, to.real > from.real).real, type)};
  });
}

Value exponents(const Values& given, Type type) {
  return each_lane(type, [&](int at) {
    const double number = given[0].lane(at).real;
    if (number == 0 || !std::isfinite(number))
      throw Undefined("each runtime chooses the ilogb of zero, an infinity and a NaN");
    return Lane{.integer = std::ilogb(round_to(number, given[0].type))};
  });
}

// min, max and clamp take integers too.
Value least_or_greatest(const Value& left, const Value& right, bool wants_greatest) {
  return each_lane(left.type, [&](int at) {
    const Lane &x = left.lane(at), &y = right.lane(at);
    if (!std::isfinite(x.real) || !std::isfinite(y.real))
      throw Undefined("min or max is given an infinity or a NaN, which only fmin and fmax take");
    const bool takes_right = wants_greatest ? x.real < y.real || x.integer < y.integer
                                            : y.real < x.real || y.integer < x.integer;
    return takes_right ? y : x;
  });
}

Value clamped(const Values& given, Type type) {
  return each_lane(type, [&](int at) {
    const Lane &x = given[0].lane(at), &low = given[1].lane(at), &high = given[2].lane(at);
    if (low.integer > high.integer || low.real > high.real)
      throw Undefined("the limits of clamp are out of order");
    return Lane{std::clamp(x.integer, low.integer, high.integer),
                std::fmin(std::fmax(x.real, low.real), high.real)};
  });
}

// ---- Geometry.

Value dot_product(const Values& given, Type type) {
  Number sum = -Number{0};
  for (int at = 0; at < given[0].type.width; ++at)
    sum += argument_lane(given, 0, at) * argument_lane(given, 1, at);
  return {type, {rounded(sum, type)}};
}

Value cross_product(const Values& given, Type type) {
  return each_lane(type, [&](int at) {
    const auto product = [&](int first, int second) {
      return argument_lane(given, 0, first % 3) * argument_lane(given, 1, second % 3);
    };
    return at == 3 ? Lane{} : rounded(product(at + 1, at + 2) - product(at + 2, at + 1), type);
  });
}

// From the second argument, or else from the origin.
Number distance_of(const Values& given) {
  Number sum = 0;
  for (int at = 0; at < given[0].type.width; ++at)
    sum += std::pow(argument_lane(given, 0, at) - argument_lane(given, 1, at), 2);
  return std::sqrt(sum);
}

Value distance_value(const Values& given, Type type) {
  return {type, {rounded(distance_of(given), type)}};
}

Value normalized(Values given, Type type) {
  if (std::isinf(distance_of(given)))
    for (Lane& lane : given[0].lanes)
      lane.real = std::copysign(std::isinf(lane.real) ? 1 : 0, lane.real);
  const Number length = distance_of(given);
  if (length == 0)
    return given[0];
  return each_lane(type, [&](int at) { return rounded(given[0].lane(at).real / length, type); });
}

// The functions with the prefix fast_ square their lanes in float.
auto unless_squares_overflow(decltype(Builtin::compute) compute) {
  return [compute](const Values& given, Type type) {
    const Number length = distance_of(given);
    if (type.scalar != Scalar::f32)
      throw Invalid("the functions with the prefix fast_ take float");
    if (length != 0 && !std::isnormal(static_cast<float>(length * length)))
      throw Undefined("float cannot hold the sum of the squares");
    return compute(given, type);
  };
}

// ---- The table.

struct LaneFunction {
  const char* name;
  const char* signatures;
  Bound bound;
  Formula formula;
};

#define FORMULA(expression)                                                                        \
  [](Number x, [[maybe_unused]] Number y, [[maybe_unused]] Number z) -> Number {                   \
    return expression;                                                                             \
  }

std::vector<LaneFunction> lane_functions() {
  const Bound exact;
  return {
      {"acos", "g=g", ulps(4), FORMULA(std::acos(x))},
      {"acosh", "g=g", ulps(4), FORMULA(std::acosh(x))},
      {"acospi", "g=g", ulps(5), FORMULA(std::acos(x) / pi)},
      {"asin", "g=g", ulps(4), FORMULA(std::asin(x))},
      {"asinh", "g=g", ulps(4), FORMULA(std::asinh(x))},
      {"asinpi", "g=g", ulps(5), FORMULA(std::asin(x) / pi)},
      {"atan", "g=g", ulps(5), FORMULA(std::atan(x))},
      {"atan2", "g=gg", ulps(6), FORMULA(std::atan2(x, y))},
      {"atan2pi", "g=gg", ulps(6), FORMULA(std::atan2(x, y) / pi)},
      {"atanh", "g=g", ulps(5), FORMULA(std::atanh(x))},
      {"atanpi", "g=g", ulps(5), FORMULA(std::atan(x) / pi)},
      {"cbrt", "g=g", ulps(2), FORMULA(std::cbrt(x))},
      {"ceil", "g=g", exact, FORMULA(std::ceil(x))},
      {"copysign", "g=gg",
       [](const Values& given, const Value&) { // The sign of a computed NaN is not specified.
         const auto is_nan = [](const Lane& lane) { return std::isnan(lane.real); };
         return std::ranges::any_of(given[1].lanes, is_nan) ? unbounded : 0;
       },
       FORMULA(std::copysign(x, y))},
      {"cos", "g=g", ulps(4), FORMULA(std::cos(x))},
      {"cosh", "g=g", ulps(4), FORMULA(std::cosh(x))},
      {"cospi", "g=g", ulps(4), FORMULA(cosine_of_turns(x))},
      {"degrees", "g=g", ulps(2), FORMULA(x * 180 / pi)},
      {"erf", "g=g", ulps(16), FORMULA(std::erf(x))},
      {"erfc", "g=g", ulps(16), FORMULA(std::erfc(x))},
      {"exp", "g=g", ulps(3), FORMULA(std::exp(x))},
      {"exp10", "g=g", ulps(3), FORMULA(std::pow(Number{10}, x))},
      {"exp2", "g=g", ulps(3), FORMULA(std::exp2(x))},
      {"expm1", "g=g", ulps(3), FORMULA(std::expm1(x))},
      {"fabs", "g=g", exact, FORMULA(std::fabs(x))},
      {"fdim", "g=gg", exact, FORMULA(std::fdim(double(x), double(y)))},
      {"floor", "g=g", exact, FORMULA(std::floor(x))},
      {"fmax", "g=gg g=gs", bound_of_choice, FORMULA(std::fmax(x, y))},
      {"fmin", "g=gg g=gs", bound_of_choice, FORMULA(std::fmin(x, y))},
      {"fmod", "g=gg", exact, FORMULA(std::fmod(x, y))},
      {"hypot", "g=gg", ulps(4), FORMULA(std::hypot(x, y))},
      {"ldexp", "g=gi g=gn", exact, FORMULA(std::ldexp(x, static_cast<int>(y)))},
      {"lgamma", "g=g", ulps(unbounded), FORMULA(std::lgamma(x))},
      {"log", "g=g", ulps(3), FORMULA(std::log(x))},
      {"log10", "g=g", ulps(3), FORMULA(std::log10(x))},
      {"log1p", "g=g", ulps(2), FORMULA(std::log1p(x))},
      {"log2", "g=g", ulps(3), FORMULA(std::log2(x))},
      {"logb", "g=g", exact, FORMULA(std::logb(x))},
      {"maxmag", "g=gg", bound_of_choice, FORMULA(by_magnitude(x, y, 1))},
      {"minmag", "g=gg", bound_of_choice, FORMULA(by_magnitude(x, y, -1))},
      {"mix", "g=ggg g=ggs", absolute_for_float(1e-3), blend},
      {"pow", "g=gg", ulps(16), FORMULA(std::pow(x, y))},
      {"pown", "g=gi", ulps(16), FORMULA(std::pow(x, y))},
      {"powr", "g=gg", ulps(16), FORMULA(power_of_positive(x, y))},
      {"radians", "g=g", ulps(2), FORMULA(x / 180 * pi)},
      {"remainder", "g=gg", exact, FORMULA(std::remainder(x, y))},
      {"rint", "g=g", exact, FORMULA(std::rint(x))},
      {"rootn", "g=gi", ulps(16), FORMULA(root(x, y))},
      {"round", "g=g", exact, FORMULA(std::round(x))},
      {"rsqrt", "g=g", ulps(2), FORMULA(1 / std::sqrt(x))},
      {"sign", "g=g", exact, FORMULA(sign_of(x))},
      {"sin", "g=g", ulps(4), FORMULA(std::sin(x))},
      {"sinh", "g=g", ulps(4), FORMULA(std::sinh(x))},
      {"sinpi", "g=g", ulps(4), FORMULA(sine_of_turns(x))},
      {"smoothstep", "g=ggg g=ssg", absolute_for_float(1e-5), smooth_step},
      {"sqrt", "g=g", ulps(3, 0), FORMULA(std::sqrt(double(x)))},
      {"step", "g=gg g=sg", exact, FORMULA(y < x ? 0 : 1)},
      {"tan", "g=g", ulps(5), FORMULA(std::tan(x))},
      {"tanh", "g=g", ulps(5), FORMULA(std::tanh(x))},
      {"tanpi", "g=g", ulps(6), FORMULA(sine_of_turns(x) / cosine_of_turns(x))},
      {"tgamma", "g=g", ulps(16), FORMULA(std::tgamma(x))},
      {"trunc", "g=g", exact, FORMULA(std::trunc(x))},
  };
}

// With the prefix half_ or native_, a function may be less accurate, but need not be.
void add_quick_variants(std::vector<Builtin>& list) {
  std::vector<LaneFunction> functions = {{"divide", "g=gg", {}, FORMULA(x / y)},
                                         {"recip", "g=g", {}, FORMULA(1 / x)}};
  constexpr std::string_view names[] = {"cos",  "exp",  "exp2",  "exp10", "log",  "log10",
                                        "log2", "powr", "rsqrt", "sin",   "sqrt", "tan"};
  for (const LaneFunction& function : lane_functions())
    if (std::ranges::count(names, function.name) > 0)
      functions.push_back(function);
  const auto half_bound = [](const Values& given, const Value&) {
    return greatest_magnitude(given) <= 0x1p16 ? 8192 : unbounded;
  };
  for (const LaneFunction& function : functions) {
    const std::string name = function.name;
    list.push_back({"half_" + name, Builtin::Domain::singles, function.signatures,
                    by_lanes(function.formula), half_bound});
    list.push_back({"native_" + name, Builtin::Domain::singles, function.signatures,
                    by_lanes(function.formula), ulps(unbounded)});
  }
}

#undef FORMULA

} // namespace

std::vector<Builtin> floating_builtins() {
  using Domain = Builtin::Domain;
  std::vector<Builtin> list = {
      {"fma", Domain::floats, "g=ggg", fused, {}},
      {"mad", Domain::floats, "g=ggg", fused, ulps(unbounded)},
      {"nextafter", Domain::floats, "g=gg", next_after, bound_of_choice},
      {"ilogb", Domain::floats, "i=g", exponents, {}},
      {"min", Domain::numbers, "g=gg g=gs",
       [](const Values& given, Type) { return least_or_greatest(given[0], given[1], false); },
       bound_of_choice},
      {"max", Domain::numbers, "g=gg g=gs",
       [](const Values& given, Type) { return least_or_greatest(given[0], given[1], true); },
       bound_of_choice},
      {"clamp", Domain::numbers, "g=ggg g=gss", clamped, bound_of_choice},
      {"dot", Domain::geometric, "s=gg", dot_product,
       [](const Values& given, const Value& result) {
         return bound_of_products(given, result, 2 * given[0].type.width - 1);
       }},
      {"cross", Domain::spatial, "g=gg", cross_product,
       [](const Values& given, Value result) {
         result.lanes.resize(3);
         return bound_of_products(given, result, 3);
       }},
      {"length", Domain::geometric, "s=g", distance_value, ulps(2.75, 5.5, 0.5, 1)},
      {"distance", Domain::geometric, "s=gg", distance_value, ulps(2.5, 5.5, 2, 2)},
      {"normalize", Domain::geometric, "g=g", normalized, ulps(2, 4.5, 1, 1)},
      {"fast_length", Domain::geometric, "s=g", unless_squares_overflow(distance_value),
       ulps(8191.5, unbounded, 1)},
      {"fast_distance", Domain::geometric, "s=gg", unless_squares_overflow(distance_value),
       ulps(8191.5, unbounded, 2)},
      {"fast_normalize", Domain::geometric, "g=g", unless_squares_overflow(normalized),
       ulps(8192, unbounded, 1)},
  };
  for (const LaneFunction& it : lane_functions())
    list.push_back({it.name, Domain::floats, it.signatures, by_lanes(it.formula), it.bound});
  add_quick_variants(list);
  return list;
}

} // namespace cldbg::clc
