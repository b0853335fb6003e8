#pragma once

#include "lib/crosscheck/value.hpp"

#include <map>
#include <memory>
#include <span>

namespace cldbg::crosscheck {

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

VariablePtr number_variable(const std::string& name, const Value& value);

// The variables that generated expressions, and those of --expr, are written over.
class Variables {
public:
  explicit Variables(Features features);

  Features features() const { return features_; }
  const std::vector<Type>& types() const { return types_; }
  const std::vector<VariablePtr>& all() const { return all_; }
  // The plainest value first. Empty for a type that the device lacks.
  const std::vector<VariablePtr>& of_type(Type type) const;
  // Arrays, structs, unions and pointers.
  const std::vector<VariablePtr>& compounds() const { return compounds_; }
  VariablePtr find(std::string_view name) const;
  bool is_standard(const Variable& variable) const { return find(variable.name()) != nullptr; }
  // A variable with this value: one of the above, or a new one named after the value.
  VariablePtr holding(const Value& value) const;

private:
  void add_numbers(Type type);
  void add_compounds();
  VariablePtr add(const VariablePtr& variable);

  Features features_;
  std::vector<Type> types_;
  std::vector<VariablePtr> all_, compounds_;
  std::map<std::pair<Element, int>, std::vector<VariablePtr>> by_type_;
  std::map<std::string, VariablePtr, std::less<>> by_name_;
};

} // namespace cldbg::crosscheck
