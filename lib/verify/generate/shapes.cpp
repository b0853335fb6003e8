#include "lib/verify/generate/shapes.hpp"

#include <fmt/core.h>

namespace cldbg::generate {
namespace {

void add_to_initialiser(Shape& whole, const Shape& part) {
  whole.initialiser += (whole.initialiser.empty() ? "" : ", ") + part.initialiser;
  whole.initialised.insert(whole.initialised.end(), part.initialised.begin(),
                           part.initialised.end());
}

} // namespace

std::vector<Access> Shape::parts_of(const std::string& name) const {
  std::vector<Access> named = parts;
  for (Access& part : named) {
    part.form.insert(0, name);
    part.variable = name;
  }
  return named;
}

Shape plain_shape(clc::Type type) {
  Shape shape{
      .type = type.name(), .parts = {{.type = type}}, .initialiser = "$", .initialised = {type}};
  if (type.is_vector())
    shape.parts.push_back({.form = ".y", .type = type.element(), .is_addressable = false});
  if (type.width > 2)
    shape.parts.push_back({.form = ".s20", .type = {type.scalar, 2}, .is_addressable = false});
  return shape;
}

Shape array_shape(const Shape& element, std::size_t count) {
  Shape array{.type = element.type,
              .dimensions = fmt::format("[{}]{}", count, element.dimensions),
              .parts = element.parts};
  for (Access& part : array.parts) {
    part.form.insert(0, "[$]");
    part.bounds.insert(part.bounds.begin(), count);
  }
  for (std::size_t at = 0; at < count; ++at)
    add_to_initialiser(array, element);
  array.initialiser = "{" + array.initialiser + "}";
  return array;
}

Shape struct_shape(const std::vector<Shape>& members, Program& program) {
  Shape record{.type = fmt::format("Record{}", program.types.size() + 1)};
  std::string definition = "typedef struct {";
  char name = 'a';
  for (const Shape& member : members) {
    definition += " " + member.declaration({name}) + ";";
    for (const Access& part : member.parts_of({'.', name++}))
      record.parts.push_back(part);
    add_to_initialiser(record, member);
  }
  record.initialiser = "{" + record.initialiser + "}";
  program.types.push_back({record.type, definition + " } " + record.type + ";"});
  return record;
}

// Its members have one size and no padding, so each may be read after any has been written.
Shape union_shape(Program& program) {
  const std::string name = fmt::format("Overlay{}", program.types.size() + 1);
  program.types.push_back({name, "typedef union { uint word; uchar bytes[4]; } " + name + ";"});
  const clc::Type word{Scalar::u32, 1};
  return {.type = name,
          .parts = {{.form = ".word", .type = word, .is_addressable = false},
                    {.form = ".bytes[$]", .type = {Scalar::u8, 1}, .bounds = {4}}},
          .initialiser = "{$}",
          .initialised = {word}};
}

} // namespace cldbg::generate
