// The built-in functions of OpenCL C whose result depends on their arguments alone.
#pragma once

#include "lib/opencl/clc/value.hpp"

#include <functional>

namespace cldbg::clc {

using Values = std::vector<Value>;

// A built-in function of OpenCL C that the host can compute.
struct Builtin {
  // The types for which a function has overloads.
  enum class Domain {
    floats,
    singles,   // float and its vectors.
    geometric, // Floating, and up to four wide.
    spatial,   // Floating, and three or four wide.
    integers,
    signed_integers,
    narrow_integers, // Of up to 32 bits.
    words,           // int, uint and their vectors.
    numbers,
  };

  std::string name;
  Domain domain = Domain::floats;
  // Such as "g=gg g=gs": the result's type, and then each parameter's. With g for a type of the
  // domain, s is its element; i, u and j are int, unsigned and signed integers with as many lanes,
  // the last two of its size; w is twice as large; t is what comparing it yields; n is plain int.
  std::string_view signatures;
  // It is given arguments of the parameters' types, and the result's type. Throws Undefined.
  std::function<Value(const Values&, Type)> compute;
  // How many ULPs the specification lets a device's result be from the exact one, given the
  // arguments and the result. Infinite where it sets no bound, and absent for an exact function.
  std::function<double(const Values&, const Value&)> error_bound;
};

// One of a built-in function's signatures.
struct Overload {
  Type result;
  std::vector<Type> parameters;
};

const std::vector<Builtin>& builtins();
const Builtin* find_builtin(std::string_view name);
const std::vector<Overload>& overloads_of(const Builtin& builtin);

// No function takes a signed char, which is another type than char. It is promoted to int.
inline Value as_argument(const Value& value, bool is_signed_char) {
  return is_signed_char ? convert(value, int_type) : value;
}

// The overload that a compiler chooses. Throws Invalid if there is none, or no best one.
const Overload& choose_overload(const Builtin& builtin, const Values& arguments);

// A floating result is the exact one, rounded. Throws Invalid or Undefined.
Value apply_builtin(const Builtin& builtin, const Values& arguments);

// How far a device's result may be from apply_builtin's. Empty if OpenCL sets no bound.
std::optional<int> allowed_ulps(const Builtin& builtin, const Values& arguments);

// The parts of builtins().
std::vector<Builtin> floating_builtins();
std::vector<Builtin> integer_and_relational_builtins();

} // namespace cldbg::clc
