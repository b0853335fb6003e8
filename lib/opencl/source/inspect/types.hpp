#pragma once

#include "lib/opencl/source/info.hpp"

#include <clang-c/Index.h>
#include <optional>

namespace cldbg {

// The type as the user wrote it, without the address spaces that the compiler infers.
std::string spelling_of(CXType type);

// With those that have no name.
std::vector<CXCursor> fields_of(CXType record);

// Throws Error, at DECLARATION, for a type with more members or levels than any real one.
SourceType layout_of(CXType type, CXCursor declaration);

// An array parameter is the pointer that it decays to. A type past those limits is of kind "other".
SourceType variable_layout(CXCursor variable);

// Nothing unless the expression is an integer that is known at compile time.
std::optional<long long> integer_value(CXCursor expression);

// Where an object of this type lies.
AddressSpace space_of(CXType type);

// Fills in what a SourceParameter has beyond a variable.
void read_parameter_type(CXCursor declaration, SourceParameter& parameter);

} // namespace cldbg
