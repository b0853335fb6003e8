#pragma once

#include "lib/instrument/emitted.hpp"
#include "lib/source/inspect/unit.hpp"

namespace cldbg::instrument {

// The program with the calls of lib/gdb/markers.cl, but without their definitions. The index is
// one line of JSON for lib/gdb/cldbg_gdb/programs.py.
Emitted add_marker_calls(const TranslationUnit& unit);

// The same with all that it needs to build.
Emitted emit_markers(const TranslationUnit& unit);

} // namespace cldbg::instrument
