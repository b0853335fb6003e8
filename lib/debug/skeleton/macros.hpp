// The macros of a skeleton's debug information. They bring the program's own macros, its functions
// and the built-in ones into every expression that gdb evaluates by itself:
//
//   dot(v, v) > GAIN   becomes   $_cl("dot", v, v)[0] > 3
//
// The extension's $_cl asks the evaluator of OpenCL C. It returns an array of one value, so that
// "whatis" and "sizeof", which take each convenience function for an int, refuse the call.
//
// gdb would take "(uchar4)(1)" for a cast of bits. So a vector's type is a macro too:
//
//   uchar4   becomes   ($_cl_no_cast(), *(uchar4*)0)
//
// That has the type, for "ptype" and "sizeof", which call no function. Any other use is refused.
#pragma once

#include "lib/observe/recording/index.hpp"

#include <set>

namespace cldbg::skeleton {

// The typedefs that need such a macro but can have none, as their name has another meaning
// somewhere. To gdb, each is a variable of its own type that has no place, which allows no cast.
std::set<recording::Id> unguarded_typedefs(const recording::Index& index);

// Each as it follows "#define". DEFINITIONS are those of lib/opencl/source/inspect/definitions.hpp.
std::vector<std::string> macros_of(const recording::Index& index, const std::string& definitions);

} // namespace cldbg::skeleton
