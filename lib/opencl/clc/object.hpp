// What an expression can name: variables, their parts, and places in them.
#pragma once

#include "lib/opencl/clc/value.hpp"

#include <memory>
#include <span>

namespace cldbg::clc {

struct Object;

// An object in an array, or the end of the array. A lone object counts as an array of one.
struct Address {
  std::span<const Object> array;
  std::ptrdiff_t index = 0;
};

enum class Shape { number, pointer, array, record };

// A variable of the kernel, or a part of one.
struct Object {
  std::string name; // Of the variable or member.
  Shape shape = Shape::number;
  Value value;               // Of a number.
  Address target;            // Of a pointer.
  std::vector<Object> parts; // Of an array or a record.
};

struct Variable {
  Object object;
  std::string declaration; // A statement, or a parameter of the kernel if it has an argument.
  std::string argument;    // The VALUE of --arg.
  std::string definition;  // Of its type, before the kernel.
  std::vector<std::shared_ptr<const Variable>> needs; // Those that its declaration names.

  const std::string& name() const { return object.name; }
};
using VariablePtr = std::shared_ptr<const Variable>;

} // namespace cldbg::clc
