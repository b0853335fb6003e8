#pragma once

#include "lib/observe/instrument/emitted.hpp"
#include "lib/opencl/source/inspect/parsed_source.hpp"

namespace cldbg::instrument {

// The program with the calls of lib/debug/shadow/markers.cl, but without their definitions. The
// index is one line of JSON for the extension's core/programs.py.
Emitted add_marker_calls(const TranslationUnit& unit);

// The same with all that it needs to build, but for shadow::LoadedProgram::prefix. After that line,
// the index has the bytes for shadow::load_program.
Emitted emit_markers(const ParsedSource& source);

// The same again, with the conditions that lib/debug/gdb/cldbg_gdb/core/conditions.py has asked
// for. The index is that REQUEST, with what became of each.
Emitted emit_markers_with_conditions(const ParsedSource& source, const std::string& request);

} // namespace cldbg::instrument
