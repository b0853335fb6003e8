#pragma once

#include "lib/opencl/source/info.hpp"

#include <elfutils/libdw.h>
#include <string>

namespace cldbg {

// The type of a variable's entry, spelt much as in C: "const float *", "int4[1][1][8]".
std::string type_name_of(Dwarf_Die* entry);

// Its kinds, sizes and offsets. Only scalars other than enumerations have names.
SourceType type_layout_of(Dwarf_Die entry);

} // namespace cldbg
