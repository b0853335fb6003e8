// How a skeleton writes a type.
#pragma once

#include "lib/opencl/source/info.hpp"

#include <string>

namespace cldbg::replay {

// Ends each name in a skeleton's source, so that no name is a keyword or clashes with another. It
// is erased from the compiled file, with what follows it.
constexpr std::string_view name_suffix = "__cldbg_";

// From the best to the one that always compiles.
enum class TypeForm {
  as_written,  // With the program's typedefs, enumerators and pointers' targets.
  from_layout, // Also for a struct without a name.
  bytes,
};

// A type specifier, without a line's end. SPELLING is the type as the program has written it.
std::string type_code(const SourceType& type, const std::string& spelling, TypeForm form);

// An empty struct, for a value that is not recorded, such as an image.
std::string opaque_type_code(const SourceType& type, std::size_t number);

} // namespace cldbg::replay
