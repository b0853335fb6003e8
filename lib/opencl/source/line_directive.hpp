#pragma once

#include <string>

namespace cldbg {

// The line that makes the compiler take what follows for LINE of FILE.
std::string line_directive(const std::string& file, std::size_t line);

} // namespace cldbg
