#pragma once

#include "lib/source/info.hpp"

#include <clang-c/Index.h>

namespace cldbg {

// The type as the user wrote it, without the address spaces that the compiler infers.
std::string spelling_of(CXType type);

// Fills in what a SourceParameter has beyond a variable.
void read_parameter_type(CXCursor declaration, SourceParameter& parameter);

} // namespace cldbg
