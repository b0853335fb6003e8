#pragma once

#include "lib/opencl/source/inspect/unit.hpp"

namespace cldbg {

// A C++ reference stands for what it refers to.
CXType type_of_variable(CXCursor variable);

// Whether OpenCL C lets a program take this variable's address.
bool is_addressable(CXCursor variable);

// The variable's type as it can be written at file scope: a type that only its function knows is
// spelled out. Empty if that cannot be done exactly.
std::string file_scope_type_name(CXCursor variable);

// The same for any type.
std::string file_scope_type_name(CXType type);

} // namespace cldbg
