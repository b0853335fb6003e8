#pragma once

#include "lib/opencl/launch/element.hpp"

namespace cldbg {

// The bytes of the elements whose scalars TEXT lists, at least one. Blanks, commas, semicolons or
// bars part the numbers; braces may group them; "# " starts a comment. Throws Error, which names
// the line if FILE is given.
std::string parse_number_list(std::string_view text, const ElementType& type,
                              const std::string& file = "");

} // namespace cldbg
