// Users' text as Tcl and C, in which it stays text.
#pragma once

#include <string>
#include <string_view>

namespace cldbg::exported {

// In double quotes. It may stand in a body between braces.
std::string tcl_string(std::string_view text);

// A regular expression for exactly TEXT. It may stand between braces.
std::string literal_pattern(std::string_view text);

// Wrapped lines that begin with "# ", for the top level of a script.
std::string tcl_comment(std::string_view paragraph);

std::string c_string(std::string_view text);

} // namespace cldbg::exported
