#pragma once

#include "lib/opencl/clc/expression.hpp"

#include <map>

namespace cldbg::crosscheck {

// All of crosscheck speaks of the types, values and expressions of OpenCL C.
using namespace clc;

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
  std::map<std::pair<Scalar, int>, std::vector<VariablePtr>> by_type_;
  std::map<std::string, VariablePtr, std::less<>> by_name_;
};

// A variable's name, or *NAME, that means what EXPRESSION means. The device works that out, so the
// debugger has nothing to compute.
ExpressionPtr stand_in(const ExpressionPtr& expression, const Variables& variables);

} // namespace cldbg::crosscheck
