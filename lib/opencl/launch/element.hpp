#pragma once

#include "lib/opencl/clc/scalar.hpp"
#include "lib/opencl/source/info.hpp"

#include <optional>
#include <vector>

namespace cldbg {

// One scalar inside an element.
struct Leaf {
  Scalar scalar;
  std::size_t offset;
  std::string path;   // ".position.x", or empty for a scalar element.
  unsigned opens = 0; // The braces before and after it when the element is printed.
  unsigned closes = 0;
};

// What a buffer holds, or a parameter takes by value, flattened to its scalars.
struct ElementType {
  std::string name;
  std::size_t size = 0;
  std::vector<Leaf> leaves; // Never empty. A union has those of its largest member.

  bool has_padding() const;
  bool has_one_scalar_type() const;
};

constexpr std::size_t max_leaves = std::size_t{1} << 20;

// A scalar or vector type, such as "uint" or "float3".
std::optional<SourceType> builtin_type(std::string_view name);

// Nothing for a type that holds no scalars, such as void.
std::optional<ElementType> element_type(const SourceType& type);

// element_type of builtin_type. Throws Error for another name.
ElementType builtin_element(std::string_view name);

// "7", "{1, 2}", "{{1, 2}, 3}".
std::string format_element(const ElementType& type, const char* place);

} // namespace cldbg
