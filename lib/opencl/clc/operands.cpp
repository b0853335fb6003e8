#include "lib/opencl/clc/operands.hpp"

#include "lib/opencl/clc/lanes.hpp"
#include "lib/opencl/clc/macros.hpp"
#include "lib/opencl/clc/operators.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>
#include <set>

namespace cldbg::clc {
namespace {

bool has_subnormal(const Value& value) {
  const int least_exponent = value.type.element_size() == 8   ? -1022
                             : value.type.element_size() == 4 ? -126
                                                              : -14;
  return value.type.is_float() && std::ranges::any_of(value.lanes, [&](const Lane& lane) {
           return lane.real != 0 && std::abs(lane.real) < std::ldexp(1.0, least_exponent);
         });
}

using Kind = Handle::Kind;

std::string bytes_of(const Value& value) {
  std::string bytes(value.type.size(), '\0');
  for (int at = 0; at < value.type.width; ++at) {
    const std::uint64_t bits = to_bits(value.lanes[at], value.type);
    std::memcpy(&bytes[at * size_of(value.type.scalar)], &bits, value.type.element_size());
  }
  return bytes;
}

} // namespace

Type Operand::type() const {
  if (!handle)
    return value.type;
  return lanes.empty() ? handle->type : Type{handle->type.scalar, static_cast<int>(lanes.size())};
}

std::size_t Operand::size() const {
  return is_number() ? type().size() : handle->size;
}

Value narrowed(Value value, Type type) {
  if (!value.type.is_float() && type.is_signed_integer())
    for (Lane& lane : value.lanes)
      lane.integer = wrap(lane.integer, type);
  return value;
}

Value Operands::number(const Operand& operand) const {
  if (operand.handle && operand.handle->takes_any_type && operand.is(Kind::other))
    throw Invalid("a convenience variable that has no value is used as a number");
  if (!operand.is_number())
    throw Invalid("the operation takes a number or a vector");
  if (!runs)
    return convert(integer_value(int_type, 1), operand.type());
  const Value value =
      operand.handle ? load_value(operand.type(), bytes(operand).data()) : operand.value;
  if (has_subnormal(value) && debuggee_.macro(flushing_macro))
    throw Undefined("with the build's options, a device may flush a subnormal operand to zero");
  return value;
}

Integer Operands::index(const Operand& operand) const {
  const Value value = number(operand);
  if (value.type.is_float() || value.type.is_vector())
    throw Invalid("an index or a count is a scalar integer, and not " + value.type.name());
  return value.lanes[0].integer;
}

Value Operands::truth(const Operand& operand) const {
  if (!operand.is_pointer())
    return number(operand);
  return integer_value(int_type, !address(operand).lanes[0].is_zero());
}

Handle Operands::pointer(const Operand& operand) const {
  if (!operand.is_pointer())
    throw Invalid("the operation takes a pointer or an array");
  const Handle& handle = *operand.handle;
  if (operand.is(Kind::array))
    return debuggee_.address_of(debuggee_.element(handle, 0));
  return runs ? handle : debuggee_.create(handle, std::string(handle.size, '\0'));
}

Value Operands::address(const Operand& operand) const {
  if (!operand.is_pointer())
    return integer_value(size_type, wrap(index(operand), size_type));
  std::string bits = debuggee_.read(pointer(operand));
  bits.resize(size_type.size());
  return load_value(size_type, bits.data());
}

std::string Operands::bytes(const Operand& operand) const {
  if (!operand.handle || !runs)
    return bytes_of(number(operand));
  // Only these lanes are read, as the others may have no value.
  std::string result = operand.lanes.empty() ? debuggee_.read(*operand.handle) : "";
  for (const int lane : operand.lanes)
    result += debuggee_.read(debuggee_.element(*operand.handle, lane));
  result.resize(operand.size());
  return result;
}

Operand Operands::loaded(const Operand& operand) const {
  if (operand.is_number()) {
    Operand copy = number(operand);
    copy.is_signed_char = operand.is_signed_char;
    return copy;
  }
  if (!operand.is_pointer())
    return *operand.handle;
  return debuggee_.moved(pointer(operand), 0);
}

Handle Operands::held(const Operand& operand) const {
  if (operand.handle && operand.lanes.empty())
    return *operand.handle;
  return debuggee_.create(debuggee_.of_type(operand.type().name()), bytes(operand));
}

Operand Operands::components(const Operand& vector, std::vector<int> lanes) const {
  const Type type{vector.type().scalar, static_cast<int>(lanes.size())};
  if (!vector.handle)
    return each_lane(type, [&](int at) { return vector.value.lanes[lanes[at]]; });
  if (!vector.lanes.empty())
    for (int& lane : lanes)
      lane = vector.lanes[lane];
  if (!type.is_vector())
    return {debuggee_.element(*vector.handle, lanes[0]), vector.is_lvalue};
  Operand part(*vector.handle, vector.is_lvalue);
  part.lanes = std::move(lanes);
  return part;
}

Operand Operands::element(const Operand& whole, Integer index) const {
  if (!runs)
    index = 0;
  if (whole.is(Kind::array))
    return {debuggee_.element(*whole.handle, index), whole.is_lvalue};
  if (!whole.is_vector())
    return {debuggee_.element(pointer(whole), index), true};
  if (index < 0 || index >= whole.type().width)
    throw Undefined(fmt::format("{} has no component {}", whole.type().name(), index));
  return components(whole, {static_cast<int>(index)});
}

Operand Operands::member(const Operand& owner, const std::string& name) const {
  if (owner.is(Kind::record))
    return {debuggee_.member(*owner.handle, name), owner.is_lvalue};
  if (!owner.is_vector())
    throw Invalid("there is no ." + name + " in what is neither a struct nor a vector");
  const int width = owner.type().width;
  apply_swizzle(integer_value(owner.type(), 0), name); // Throws if they make no vector.
  return components(owner, selected_lanes(width, name));
}

std::vector<Operand> Operands::parts(const Operand& whole, std::size_t count) const {
  std::vector<std::string> names;
  std::size_t own_count = 0;
  if (whole.is(Kind::record)) {
    names = debuggee_.member_names(*whole.handle);
    own_count = names.size();
  } else if (whole.is_vector()) {
    own_count = whole.type().width;
  } else if (whole.is(Kind::array)) {
    own_count = whole.size() / std::max<std::size_t>(whole.handle->stride, 1);
  } else {
    throw Invalid("a list in braces is given to what has no parts");
  }
  if (count != own_count)
    throw Invalid(fmt::format("the list has {} values in place of {}", count, own_count));
  std::vector<Operand> found;
  for (std::size_t at = 0; at < count; ++at)
    found.push_back(names.empty() ? element(whole, at) : member(whole, names[at]));
  return found;
}

Operand Operands::converted(const Operand& operand, const Operand& model) const {
  if (model.is(Kind::pointer)) {
    const Operand source = operand.is_number() ? address(operand) : loaded(operand);
    return debuggee_.cast(held(source), *model.handle);
  }
  if (!model.is_number())
    return debuggee_.cast(held(operand), *model.handle);
  const Type type = model.type();
  if (operand.is_pointer() && (type.is_float() || type.is_vector()))
    throw Invalid("a pointer does not convert to " + type.name());
  const Value source = operand.is_pointer() ? address(operand) : number(operand);
  if (source.type.is_vector() && source.type != type)
    throw Invalid(fmt::format("{} does not convert to {} without convert_T or as_T",
                              source.type.name(), type.name()));
  return apply_cast(type, narrowed(source, type));
}

Operand Operands::assign(const Operand& target, const Operand& source) const {
  if (!target.is_lvalue)
    throw Invalid("what is assigned to is not an lvalue");
  if (std::set(target.lanes.begin(), target.lanes.end()).size() != target.lanes.size())
    throw Invalid("a component is assigned to twice");
  const Handle& object = *target.handle;
  const bool keeps_type = !object.takes_any_type || !target.lanes.empty();
  const bool is_converted = keeps_type && (target.is_number() || target.is(Kind::pointer));
  const Operand value = is_converted ? converted(source, target) : source;
  if (!runs)
    return value;
  if (target.lanes.empty()) {
    const Handle result =
        keeps_type && target.is_number() ? debuggee_.create(object, bytes(value)) : held(value);
    debuggee_.assign(object, result);
    return result;
  }
  for (std::size_t at = 0; at < target.lanes.size(); ++at)
    assign(element(target, at), element(value, at));
  return value;
}

} // namespace cldbg::clc
