// The integer and relational functions. All are exact.
#include "lib/opencl/clc/builtins.hpp"
#include "lib/opencl/clc/lanes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cldbg::clc {
namespace {

// One lane of each argument, with zeros after the last.
struct IntegerLanes {
  Integer x, y, z;
  Type type; // Of the first argument.

  std::uint64_t bits() const { return to_bits({.integer = x}, type); }
  int bit_count() const { return type.element_bits(); }
  Integer saturated(Integer exact) const { return std::clamp(exact, least(type), greatest(type)); }
  // Unsigned, as the product of two ulongs needs the sign bit too.
  unsigned __int128 product() const { return static_cast<unsigned __int128>(x) * y; }
  Integer high_product() const { return static_cast<Integer>(product() >> bit_count()); }
};

Builtin on_integers(const char* name, const char* signatures,
                    Integer (*formula)(const IntegerLanes&),
                    Builtin::Domain domain = Builtin::Domain::integers) {
  const auto compute = [formula](const Values& given, Type type) {
    return each_lane(type, [&](int at) {
      const auto lane = [&](std::size_t which) {
        return which < given.size() ? given[which].lane(at).integer : 0;
      };
      return Lane{.integer = wrap(formula({lane(0), lane(1), lane(2), given[0].type}), type)};
    });
  };
  return {name, domain, signatures, compute, {}};
}

Integer saturated_product_sum(const IntegerLanes& it) {
  if (it.type.is_signed_integer())
    return it.saturated(it.x * it.y + it.z);
  return it.high_product() != 0 ? greatest(it.type) : it.saturated(it.x * it.y + it.z);
}

Integer rotated(const IntegerLanes& it) {
  const auto count = static_cast<int>(it.y & (it.bit_count() - 1));
  const Integer bits = it.bits();
  return bits << count | bits >> (it.bit_count() - count);
}

Integer product_of_24_bits(const IntegerLanes& it) {
  const Integer low = it.type.is_signed_integer() ? -(1 << 23) : 0;
  if (std::min(it.x, it.y) < low || std::max(it.x, it.y) >= low + (1 << 24))
    throw Undefined("a factor of mul24 or mad24 has more than 24 bits");
  return it.x * it.y + it.z;
}

Builtin test_of_floats(const char* name, const char* signatures,
                       bool (*test)(double x, double y, Type type)) {
  const auto compute = [test](const Values& given, Type) {
    return each_truth(given[0].type, [&](int at) {
      return test(given[0].lane(at).real, given.back().lane(at).real, given[0].type);
    });
  };
  return {name, Builtin::Domain::floats, signatures, compute, {}};
}

bool has_sign(double number) {
  if (std::isnan(number))
    throw Undefined("the bits of a NaN are not specified");
  return std::signbit(number);
}

int count_negative(const Value& value) {
  return static_cast<int>(
      std::ranges::count_if(value.lanes, [](const Lane& lane) { return lane.integer < 0; }));
}

Value selected(const Values& given, Type type) {
  const Value& condition = given[2];
  return each_lane(type, [&](int at) {
    const std::uint64_t bits = to_bits(condition.lane(at), condition.type);
    const bool is_true = type.is_vector() ? bits >> (type.element_bits() - 1) : bits;
    return given[is_true].lane(at);
  });
}

Value selected_bits(const Values& given, Type type) {
  return each_lane(type, [&](int at) {
    const auto bits = [&](int which) {
      if (std::isnan(given[which].lane(at).real))
        throw Undefined("the bits of a NaN are not specified");
      return to_bits(given[which].lane(at), type);
    };
    return from_bits((bits(0) & ~bits(2)) | (bits(1) & bits(2)), type);
  });
}

} // namespace

#define FORMULA(expression) [](const IntegerLanes& it) -> Integer { return expression; }
#define TEST(expression)                                                                           \
  [](double x, [[maybe_unused]] double y, [[maybe_unused]] Type type) { return expression; }

std::vector<Builtin> integer_and_relational_builtins() {
  using Domain = Builtin::Domain;
  return {
      on_integers("abs", "u=g", FORMULA(std::max(it.x, -it.x))),
      on_integers("abs_diff", "u=gg", FORMULA(std::max(it.x - it.y, it.y - it.x))),
      on_integers("add_sat", "g=gg", FORMULA(it.saturated(it.x + it.y))),
      on_integers("sub_sat", "g=gg", FORMULA(it.saturated(it.x - it.y))),
      on_integers("mad_sat", "g=ggg", saturated_product_sum),
      on_integers("hadd", "g=gg", FORMULA((it.x + it.y) >> 1)),
      on_integers("rhadd", "g=gg", FORMULA((it.x + it.y + 1) >> 1)),
      on_integers("mul_hi", "g=gg", FORMULA(it.high_product())),
      on_integers("mad_hi", "g=ggg", FORMULA(it.high_product() + it.z)),
      on_integers("clz", "g=g", FORMULA(std::countl_zero(it.bits()) - 64 + it.bit_count())),
      on_integers("ctz", "g=g", FORMULA(std::min(std::countr_zero(it.bits()), it.bit_count()))),
      on_integers("popcount", "g=g", FORMULA(std::popcount(it.bits()))),
      on_integers("rotate", "g=gg", rotated),
      on_integers("upsample", "w=gu", FORMULA(it.x << it.bit_count() | it.y),
                  Domain::narrow_integers),
      on_integers("mul24", "g=gg", product_of_24_bits, Domain::words),
      on_integers("mad24", "g=ggg", product_of_24_bits, Domain::words),

      test_of_floats("isequal", "t=gg", TEST(x == y)),
      test_of_floats("isnotequal", "t=gg", TEST(x != y)),
      test_of_floats("isgreater", "t=gg", TEST(x > y)),
      test_of_floats("isgreaterequal", "t=gg", TEST(x >= y)),
      test_of_floats("isless", "t=gg", TEST(x < y)),
      test_of_floats("islessequal", "t=gg", TEST(x <= y)),
      test_of_floats("islessgreater", "t=gg", TEST(std::islessgreater(x, y))),
      test_of_floats("isordered", "t=gg", TEST(!std::isunordered(x, y))),
      test_of_floats("isunordered", "t=gg", TEST(std::isunordered(x, y))),
      test_of_floats("isfinite", "t=g", TEST(std::isfinite(x))),
      test_of_floats("isinf", "t=g", TEST(std::isinf(x))),
      test_of_floats("isnan", "t=g", TEST(std::isnan(x))),
      test_of_floats("isnormal", "t=g",
                     TEST(std::isfinite(x) && std::fabs(x) >= least_normal(type))),
      test_of_floats("signbit", "t=g", TEST(has_sign(x))),
      {"any", Domain::signed_integers, "n=g",
       [](const Values& given, Type type) {
         return integer_value(type, count_negative(given[0]) > 0);
       }},
      {"all", Domain::signed_integers, "n=g",
       [](const Values& given, Type type) {
         return integer_value(type, count_negative(given[0]) == given[0].type.width);
       }},
      {"select", Domain::numbers, "g=ggj g=ggu", selected},
      {"bitselect", Domain::numbers, "g=ggg", selected_bits},
  };
}

#undef FORMULA
#undef TEST

} // namespace cldbg::clc
