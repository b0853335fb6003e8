#pragma once

#include <set>
#include <string>
#include <string_view>

namespace cldbg {

// The names that stand before LINE in the blocks that are still open there, or in the parameters
// and loop headers of those blocks. Each is in scope at LINE, if the source compiles. The source is
// not preprocessed, so a name that only a macro or a header declares is found only if it is used.
std::set<std::string> names_in_scope(std::string_view source, std::size_t line);

} // namespace cldbg
