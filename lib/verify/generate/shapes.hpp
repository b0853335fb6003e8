// The types of generated variables.
#pragma once

#include "lib/verify/generate/expressions.hpp"

namespace cldbg::generate {

struct Shape {
  std::string type;          // "float4", "Record1"
  std::string dimensions;    // "[2][3]", after the variable's name.
  std::vector<Access> parts; // Their forms follow the variable's name.
  std::string initialiser;   // With a '$' for each of INITIALISED.
  std::vector<clc::Type> initialised;

  std::string declaration(const std::string& name) const { return type + " " + name + dimensions; }
  std::vector<Access> parts_of(const std::string& name) const;
};

Shape plain_shape(clc::Type type);
Shape array_shape(const Shape& element, std::size_t count);

// These also add the type's definition to the program.
Shape struct_shape(const std::vector<Shape>& members, Program& program);
Shape union_shape(Program& program);

} // namespace cldbg::generate
