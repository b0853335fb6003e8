#pragma once

#include "lib/opencl/clc/type.hpp"

#include <cstdint>
#include <stdexcept>

namespace cldbg::clc {

// The model gives the expression no value: it is ill-typed, or beyond what the model covers.
struct Invalid : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The specification leaves the result undefined, or to the implementation.
struct Undefined : Invalid {
  using Invalid::Invalid;
};

// Wide enough for every integer of OpenCL C, and for the exact result of an operation on two.
using Integer = __int128;

// One component of a vector, or a scalar. Its type says which field counts.
struct Lane {
  Integer integer = 0;
  double real = 0;

  bool is_zero() const { return integer == 0 && real == 0; }
};

// A scalar or a vector of OpenCL C. It has as many lanes as its type is wide.
struct Value {
  Type type;
  std::vector<Lane> lanes;

  // A scalar has the same value in every lane.
  const Lane& lane(int index) const { return lanes[type.is_vector() ? index : 0]; }
  Value component(int index) const { return {type.element(), {lane(index)}}; }
};

Value integer_value(Type type, Integer number);

Integer least(Type type);
Integer greatest(Type type);
double greatest_finite(Type type);

// The low bits of NUMBER, as a value of the integer type.
Integer wrap(Integer number, Type type);
// The nearest value of the floating type. Throws Undefined for a subnormal, which may be flushed.
double round_to(double number, Type type);

// As by a cast between scalars, in each lane; a scalar is widened. Throws Undefined.
Value convert(const Value& value, Type type);

// A lane as it lies in memory.
std::uint64_t to_bits(const Lane& lane, Type type);
Lane from_bits(std::uint64_t bits, Type type);
Value load_value(Type type, const char* place);

// Of one type, and no more than ULPS apart in any lane. All NaNs are alike; the two zeros are not.
bool same_value(const Value& left, const Value& right, int ulps = 0);

// As a directive expects it: "-1", "{1.5, nan}".
std::string to_text(const Value& value);
// The reverse. A vector's width is that of the text. Empty if TYPE cannot hold such a value.
std::optional<Value> from_text(std::string_view text, Type type);
// As OpenCL C source.
std::string to_source(const Value& value);

} // namespace cldbg::clc
