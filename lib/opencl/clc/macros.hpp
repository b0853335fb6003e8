// Expanding macros in an expression that was no part of the program when it was preprocessed.
#pragma once

#include "lib/opencl/clc/tokens.hpp"

#include <functional>
#include <map>
#include <optional>

namespace cldbg::clc {

// A name's "#define" line, if it is one of the program's macros.
using MacroLookup = std::function<std::optional<std::string>(const std::string&)>;

// A lookup has this name if the program's literals without a suffix are float, and not double.
constexpr const char* single_precision_macro = "__cldbg_single_precision_constant";
// And this one if the build's options let the device take a subnormal operand for zero.
constexpr const char* flushing_macro = "__cldbg_flushes_subnormals";

// The bodies of the macros whose value the specification fixes: FLT_MAX, M_PI_F, NULL.
const std::map<std::string, std::string, std::less<>>& standard_macros();

// LOOKUP, followed by those. A recording may come from anywhere, and gdb's $_shell runs a command,
// so the result throws Invalid for a macro with a "$".
MacroLookup with_standard_macros(MacroLookup lookup);

// Throws Invalid, also where the expansion passes the limits of length and nesting.
Tokens expand_macros(const Tokens& tokens, const MacroLookup& lookup);

} // namespace cldbg::clc
