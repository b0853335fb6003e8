// What an expression can name in a program, and debug information does not tell: the macros, and
// which functions a debugger can call.
#pragma once

#include "lib/opencl/source/inspect/preprocess.hpp"
#include "lib/opencl/source/inspect/unit.hpp"

namespace cldbg {

// The offsets of the functions that a debugger can call, once the compiler is made to keep them:
// those of scalars and pointers that need nothing of the runtime's but maths.
std::set<unsigned> callable_functions(const TranslationUnit& unit);

// One line of JSON, for the extension's core/definitions.py. Recordings store it, so a change
// needs a new version. OPTIONS are the build's.
std::string list_definitions(const Preprocessed& source, const TranslationUnit& unit,
                             std::string_view options);

} // namespace cldbg
