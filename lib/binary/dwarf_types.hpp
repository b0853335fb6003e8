#pragma once

#include <elfutils/libdw.h>
#include <string>

namespace cldbg {

// The type of a variable's entry, spelt much as in C: "const float *", "int4[1][1][8]".
std::string type_name_of(Dwarf_Die* entry);

} // namespace cldbg
