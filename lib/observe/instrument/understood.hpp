// The lists of what the recorder and the checks understand: statements, declarations, expressions
// and attributes. Anything else might change a value or the kernel's course unseen. Each emitter
// has its own list of built-in functions.
#pragma once

#include "lib/opencl/source/inspect/unit.hpp"

namespace cldbg::instrument {

// Throws Error, as in "k.cl:3: cannot VERB the attribute 'noreturn'", for the first thing in
// FUNCTION that is in no list.
void require_understood(const TranslationUnit& unit, CXCursor function, const std::string& verb);

} // namespace cldbg::instrument
