#include "lib/opencl/clc/builtins.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/lanes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace cldbg::clc {
namespace {

// The bound of the functions with the prefix half_, and a little more for those with fast_.
constexpr double max_checked_ulps = 8200;

bool is_in(Builtin::Domain domain, Type type) {
  using Domain = Builtin::Domain;
  switch (domain) {
  case Domain::floats:
    return type.is_float();
  case Domain::singles:
    return type.scalar == Scalar::f32;
  case Domain::geometric:
    return type.is_float() && type.width <= 4;
  case Domain::spatial:
    return type.is_float() && (type.width == 3 || type.width == 4);
  case Domain::integers:
    return !type.is_float();
  case Domain::signed_integers:
    return type.is_signed_integer();
  case Domain::narrow_integers:
    return type.scalar <= Scalar::u32;
  case Domain::words:
    return type.scalar == Scalar::i32 || type.scalar == Scalar::u32;
  default:
    return true;
  }
}

Type type_for(char letter, Type generic) {
  switch (letter) {
  case 's':
    return generic.element();
  case 'i':
    return {Scalar::i32, generic.width};
  case 'u':
    return integer_type(generic.element_size(), false, generic.width);
  case 'j':
    return integer_type(generic.element_size(), true, generic.width);
  case 'w':
    return integer_type(2 * generic.element_size(), generic.is_signed_integer(), generic.width);
  case 't':
    return truth_type(generic);
  case 'n':
    return int_type;
  default:
    return generic;
  }
}

std::vector<Overload> list_overloads(const Builtin& builtin) {
  std::vector<Overload> overloads;
  for (const Type type : all_types({.fp16 = true, .fp64 = true})) {
    if (type.is_bool() || !is_in(builtin.domain, type))
      continue;
    for (const std::string_view signature : split(builtin.signatures, ' ')) {
      Overload overload{type_for(signature[0], type), {}};
      for (const char letter : signature.substr(2))
        overload.parameters.push_back(type_for(letter, type));
      if (overloads.empty() || overloads.back().parameters != overload.parameters)
        overloads.push_back(std::move(overload));
    }
  }
  return overloads;
}

// How well an argument fits a parameter, the best first.
enum class Fit { exact, promotion, conversion, widening, none };

Fit fit_of(Type argument, Type parameter) {
  if (argument == parameter)
    return Fit::exact;
  if (argument.is_vector())
    return Fit::none;
  if (parameter.is_vector())
    return Fit::widening;
  const bool is_promoted = (argument.scalar < Scalar::i32 && parameter == int_type) ||
                           (argument.scalar == Scalar::f32 && parameter.scalar == Scalar::f64);
  return is_promoted ? Fit::promotion : Fit::conversion;
}

bool is_viable(const Overload& overload, const Values& arguments) {
  return std::ranges::equal(arguments, overload.parameters, [](const Value& given, Type wanted) {
    return fit_of(given.type, wanted) != Fit::none;
  });
}

// Whether no argument fits it worse than OTHER, and one fits it better.
bool is_better(const Overload& overload, const Overload& other, const Values& arguments) {
  bool has_better_fit = false;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const Fit own = fit_of(arguments[at].type, overload.parameters[at]);
    const Fit others = fit_of(arguments[at].type, other.parameters[at]);
    if (own > others)
      return false;
    has_better_fit |= own < others;
  }
  return has_better_fit;
}

std::string call_text(const Builtin& builtin, const Values& arguments) {
  std::string types;
  for (const Value& argument : arguments)
    types += (types.empty() ? "" : ", ") + argument.type.name();
  return builtin.name + "(" + types + ")";
}

Values as_parameters(const Overload& overload, Values arguments) {
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    if (arguments[at].type.is_bool() && overload.parameters[at].is_vector())
      throw Undefined("true may widen to 1 or to -1 beside a vector");
    arguments[at] = convert(arguments[at], overload.parameters[at]);
  }
  return arguments;
}

} // namespace

const std::vector<Builtin>& builtins() {
  static const std::vector<Builtin> all = [] {
    std::vector<Builtin> list = floating_builtins();
    std::ranges::move(integer_and_relational_builtins(), std::back_inserter(list));
    return list;
  }();
  return all;
}

const Builtin* find_builtin(std::string_view name) {
  const auto found = std::ranges::find(builtins(), name, &Builtin::name);
  return found == builtins().end() ? nullptr : &*found;
}

const std::vector<Overload>& overloads_of(const Builtin& builtin) {
  thread_local std::map<const Builtin*, std::vector<Overload>> lists;
  const auto [list, is_new] = lists.try_emplace(&builtin);
  if (is_new)
    list->second = list_overloads(builtin);
  return list->second;
}

const Overload& choose_overload(const Builtin& builtin, const Values& arguments) {
  std::vector<const Overload*> viable;
  for (const Overload& overload : overloads_of(builtin))
    if (is_viable(overload, arguments))
      viable.push_back(&overload);
  if (viable.empty())
    throw Invalid("there is no function " + call_text(builtin, arguments));
  const Overload* best = viable[0];
  for (const Overload* other : viable)
    if (is_better(*other, *best, arguments))
      best = other;
  for (const Overload* other : viable)
    if (other != best && !is_better(*best, *other, arguments))
      throw Invalid(call_text(builtin, arguments) + " is ambiguous; cast its arguments");
  return *best;
}

Value apply_builtin(const Builtin& builtin, const Values& arguments) {
  const Overload& overload = choose_overload(builtin, arguments);
  return builtin.compute(as_parameters(overload, arguments), overload.result);
}

std::optional<int> allowed_ulps(const Builtin& builtin, const Values& arguments) {
  const Overload& overload = choose_overload(builtin, arguments);
  if (!builtin.error_bound || !overload.result.is_float())
    return 0;
  const Values given = as_parameters(overload, arguments);
  const double bound = builtin.error_bound(given, builtin.compute(given, overload.result));
  // The bounds for half are others, which the table does not have.
  if (!(bound <= max_checked_ulps) || (bound > 0 && overload.result.scalar == Scalar::f16))
    return std::nullopt;
  return static_cast<int>(std::lround(bound)); // The rounded result is up to half a ULP off itself.
}

} // namespace cldbg::clc
