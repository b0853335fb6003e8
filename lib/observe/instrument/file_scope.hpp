// What the markers keep of a program's file scope, so that expressions can name it.
#pragma once

#include "lib/opencl/source/inspect/unit.hpp"

namespace cldbg::instrument {

struct FileScopeVariable {
  std::string name;
  std::string type_name;
};

// Those with an address, in the order of the text.
std::vector<FileScopeVariable> file_scope_variables(const TranslationUnit& unit);

// Statements that put the built-in types and the program's own into the debug information.
std::string casts_to_all_types(const TranslationUnit& unit);

} // namespace cldbg::instrument
