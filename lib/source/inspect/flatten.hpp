#pragma once

#include "lib/source/inspect/unit.hpp"

namespace cldbg {

// A file and the files that it includes as one text. With KEEP_LINES, #line directives keep each
// file's name and line numbers.
std::string flatten(const TranslationUnit& unit, bool keep_lines);

} // namespace cldbg
