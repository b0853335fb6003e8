#pragma once

#include "lib/source/inspect/unit.hpp"

namespace cldbg {

// One line of JSON for lib/gdb/cldbg_gdb/programs.py, then the program with its includes inlined
// and the calls of lib/gdb/markers.cl added.
std::string mark_for_debugging(const TranslationUnit& unit);

} // namespace cldbg
