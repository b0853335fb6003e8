// Some forms of C hide what a statement does from libclang's callers, or let a compiler drop the
// code that cldbg adds. They are blanked out of the text, so every offset and every line stays:
//
//   _Generic(a, int: b, default: c) = 1;   becomes           (        b            ) = 1;
//
// The same goes for __builtin_choose_expr, __extension__, and the attributes "pure" and "const".
#pragma once

#include "lib/opencl/source/inspect/unit.hpp"

namespace cldbg {

// TEXT has been preprocessed. One that does not parse keeps its selections.
std::string with_plain_forms(std::string text, const Dialect& dialect);

// Whether a statement starts with "asm", which is a keyword only for some compilers, as NVIDIA's.
bool has_asm_keyword(std::string_view text);

} // namespace cldbg
