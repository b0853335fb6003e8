#pragma once

#include "lib/opencl/binary/loaded_object.hpp"

#include <elfutils/libdwfl.h>

namespace cldbg {

// Where the SIZE bytes of VARIABLE lie at PC, which is an address in the DWARF. FUNCTION is the one
// whose frame it uses.
Storage storage_of(Dwfl_Module* module, Dwarf_Die* variable, std::size_t size, Dwarf_Die* function,
                   Dwarf_Addr pc);

} // namespace cldbg
