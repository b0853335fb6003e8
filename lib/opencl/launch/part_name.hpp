#pragma once

#include "lib/opencl/source/info.hpp"

namespace cldbg {

// What selects the element or the member at INDEX: "[2]", ".z" or ".name".
std::string format_part(const SourceType& whole, std::size_t index);

} // namespace cldbg
