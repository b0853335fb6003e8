// Questions about the layout of a type.
#pragma once

#include "lib/opencl/clc/scalar.hpp"
#include "lib/opencl/source/info.hpp"

#include <optional>

namespace cldbg::recording {

// Nothing unless it is a scalar.
std::optional<Scalar> scalar_of(const SourceType& type);

// A vector or an array.
bool has_elements(const SourceType& type);

// Itself, or in any of its parts.
bool holds_pointer(const SourceType& type);

// Which members of its unions a value is known to have.
enum class UnionMembers {
  all,
  first,   // After an initializer in braces that names no member.
  unknown, // Only the bytes that all members share count.
};

// For each byte, whether it is part of a value: padding and a 3-vector's fourth lane are not.
std::vector<bool> value_bytes(const SourceType& type, UnionMembers members);

} // namespace cldbg::recording
