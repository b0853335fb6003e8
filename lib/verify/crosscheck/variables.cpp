#include "lib/verify/crosscheck/variables.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace cldbg::crosscheck {
namespace {

using NamedLanes = std::vector<std::pair<std::string, Lane>>;

Lane small_number(int number, Type type) {
  return type.is_float() ? Lane{.real = static_cast<double>(number)}
                         : Lane{.integer = wrap(number, type)};
}

// The values of a scalar type's variables: three plain ones, then its edges.
NamedLanes scalar_values(Type type) {
  NamedLanes values = {{"1", small_number(1, type)}, {"0", small_number(0, type)}};
  if (type.is_bool())
    return values;
  values.emplace_back("2", small_number(2, type));
  if (type.is_signed_integer() || type.is_float())
    values.emplace_back("minus_1", small_number(-1, type));
  if (!type.is_float()) {
    const int past_width = std::max(type.element_bits(), 32) + 1;
    values.emplace_back(std::to_string(past_width), small_number(past_width, type));
    values.emplace_back("max", Lane{.integer = greatest(type)});
    if (type.is_signed_integer())
      values.emplace_back("min", Lane{.integer = least(type)});
    else
      values.emplace_back("top_bit", Lane{.integer = greatest(type) / 2 + 1});
    return values;
  }
  // "big" lies between the greatest signed and unsigned integers of the widest type it can reach.
  const std::pair<const char*, double> edges[] = {{"tenth", 0.1},
                                                  {"minus_0", -0.0},
                                                  {"big", type.scalar == Scalar::f16 ? 4e4 : 1e19},
                                                  {"max", greatest_finite(type)},
                                                  {"inf", INFINITY},
                                                  {"nan", NAN}};
  for (const auto& [name, number] : edges)
    values.emplace_back(name, Lane{.real = round_to(number, type)});
  return values;
}

Lane edge_lane(const NamedLanes& scalars, int at) {
  return scalars[scalars.size() - 1 - at % scalars.size()].second;
}

Object number(const std::string& name, Type type, std::initializer_list<int> numbers) {
  Object object{name, Shape::number, {type, {}}};
  for (const int each : numbers)
    object.value.lanes.push_back(small_number(each, type));
  return object;
}

Object compound(const std::string& name, Shape shape, std::vector<Object> parts) {
  return {.name = name, .shape = shape, .parts = std::move(parts)};
}

Object array(const std::string& name, Scalar scalar, std::initializer_list<int> numbers) {
  std::vector<Object> elements;
  for (const int each : numbers)
    elements.push_back(number("", {scalar, 1}, {each}));
  return compound(name, Shape::array, elements);
}

std::string initializer(const Object& object) {
  if (object.shape == Shape::number)
    return to_source(object.value);
  std::string parts;
  for (const Object& part : object.parts)
    parts += (parts.empty() ? "" : ", ") + initializer(part);
  return "{" + parts + "}";
}

// Some runtimes keep a variable for the debugger only if it is volatile. That also makes the
// device compute each result, instead of its compiler.
VariablePtr local(const Object& object, const std::string& declarator,
                  const std::string& definition = "") {
  const auto declaration = fmt::format("volatile {} = {};", declarator, initializer(object));
  return std::make_shared<Variable>(Variable{object, declaration, "", definition});
}

VariablePtr pointer(const std::string& name, const std::string& type, const VariablePtr& array,
                    int index) {
  const Object object{name, Shape::pointer, {}, {array->object.parts, index}};
  const auto declaration =
      fmt::format("volatile {} *volatile {} = &{}[{}];", type, name, array->name(), index);
  return std::make_shared<Variable>(Variable{object, declaration, "", "", {array}});
}

VariablePtr buffer(const std::string& space, std::initializer_list<int> numbers) {
  const auto variable = std::make_shared<Variable>();
  variable->object = array(space + "_ints", Scalar::i32, numbers);
  variable->object.shape = Shape::pointer;
  variable->object.target = {variable->object.parts, 0};
  variable->declaration = fmt::format("__{} int *volatile {}", space, variable->name());
  for (const int each : numbers)
    variable->argument += (variable->argument.empty() ? "" : ",") + std::to_string(each);
  return variable;
}

Object item(const std::string& name, int base) {
  return compound(name, Shape::record,
                  {number("tag", {Scalar::i8}, {-base}), number("count", {Scalar::u64}, {base + 1}),
                   number("place", {Scalar::f32, 3}, {base + 2, base + 3, base + 4}),
                   array("list", Scalar::i16, {base + 5, base + 6, base + 7})});
}

} // namespace

VariablePtr number_variable(const std::string& name, const Value& value) {
  return local({name, Shape::number, value}, value.type.name() + " " + name);
}

Variables::Variables(Features features) : features_(features), types_(all_types(features)) {
  for (const Type type : types_)
    add_numbers(type);
  add_compounds();
}

void Variables::add_numbers(Type type) {
  const auto add_number = [&](const std::string& name, const Value& value) {
    by_type_[{type.scalar, type.width}].push_back(add(number_variable(name, value)));
  };
  const NamedLanes scalars = scalar_values(type.element());
  if (!type.is_vector()) {
    for (const auto& [name, lane] : scalars)
      add_number(type.name() + "_" + name, {type, {lane}});
    return;
  }
  Value ramp{type, {}}, mixed{type, {}}, edges{type, {}};
  for (int at = 0; at < type.width; ++at) {
    ramp.lanes.push_back(small_number(at + 1, type));
    mixed.lanes.push_back(small_number(at % 3 == 1 ? 0 : at % 3 == 0 ? -1 - at : at, type));
    edges.lanes.push_back(edge_lane(scalars, at));
  }
  add_number(type.name() + "_ramp", ramp);
  add_number(type.name() + "_mixed", mixed);
  add_number(type.name() + "_edges", edges);
}

void Variables::add_compounds() {
  const std::string item_type =
      "struct item { char tag; ulong count; float3 place; short list[3]; };";
  const Type uchar3{Scalar::u8, 3};
  const auto ints = local(array("ints", Scalar::i32, {10, -20, 30, -40}), "int ints[4]");
  const auto items = local(compound("items", Shape::array, {item("", 20), item("", 30)}),
                           "struct item items[2]", item_type);
  const Object rows = compound(
      "rows", Shape::array, {array("", Scalar::u16, {1, 2, 3}), array("", Scalar::u16, {4, 5, 6})});
  const Object colors = compound(
      "colors", Shape::array, {number("", uchar3, {1, 2, 3}), number("", uchar3, {253, 254, 255})});
  const Object real = number("real", {Scalar::f32}, {-2});
  const Object bits{"bits", Shape::number, integer_value({Scalar::u32}, 0xc0000000)};
  const Variable word{compound("word", Shape::record, {real, bits}),
                      "volatile union word word = {-2.0f};", "",
                      "union word { float real; uint bits; };"};
  compounds_ = {ints,
                items,
                local(item("item", 10), "struct item item", item_type),
                local(rows, "ushort rows[2][3]"),
                local(colors, "uchar3 colors[2]"),
                std::make_shared<Variable>(word),
                pointer("int_pointer", "int", ints, 1),
                pointer("item_pointer", "struct item", items, 1),
                buffer("global", {5, -6, 7, -8}),
                buffer("constant", {50, -60, 70, -80})};
  for (const auto& variable : compounds_)
    add(variable);
}

VariablePtr Variables::add(const VariablePtr& variable) {
  all_.push_back(variable);
  return by_name_[variable->name()] = variable;
}

const std::vector<VariablePtr>& Variables::of_type(Type type) const {
  static const std::vector<VariablePtr> none;
  const auto found = by_type_.find({type.scalar, type.width});
  return found == by_type_.end() ? none : found->second;
}

VariablePtr Variables::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

VariablePtr Variables::holding(const Value& value) const {
  for (const auto& variable : of_type(value.type))
    if (same_value(variable->object.value, value))
      return variable;
  const auto digest = std::hash<std::string>()(to_text(value));
  return number_variable(fmt::format("{}_x{:x}", value.type.name(), digest), value);
}

ExpressionPtr stand_in(const ExpressionPtr& expression, const Variables& variables) {
  if (expression->is_number())
    return make_variable(variables.holding(expression->value));
  const bool is_pointer = expression->shape == Shape::pointer;
  const auto address = is_pointer ? expression : make(Form::unary, "&", {expression});
  const auto name = fmt::format("pointer_x{:x}", std::hash<std::string>()(address->text));
  const auto pointer = make_variable(std::make_shared<Variable>(
      Variable{{name, Shape::pointer, {}, address->target},
               fmt::format("__typeof__({0}) volatile {1} = {0};", address->text, name),
               "",
               "",
               variables_of(address)}));
  return is_pointer ? pointer : make(Form::unary, "*", {pointer});
}

} // namespace cldbg::crosscheck
