#pragma once

#include "lib/source/info.hpp"
#include "lib/source/inspect/unit.hpp"

namespace cldbg {

bool is_kernel(CXCursor function);

// The functions and variables that the user's files define.
SourceInfo read_declarations(const TranslationUnit& unit);

} // namespace cldbg
