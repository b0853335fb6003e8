#pragma once

#include "lib/opencl/clc/value.hpp"

namespace cldbg::clc {

// The type and value of an integer, floating, character or bool literal. Throws Invalid.
Value literal_value(const std::string& text);

// "integer-literal", "float-literal", "character-literal" or "bool-literal".
std::string literal_family(const std::string& text);

} // namespace cldbg::clc
