#pragma once

#include "lib/observe/instrument/emitted.hpp"
#include "lib/opencl/source/inspect/unit.hpp"

namespace cldbg::instrument {

// The program as "cldbg run --check" gives it to Oclgrind; checked.cl explains the changes. The
// index is a checks::Layout (lib/observe/check/log.hpp), as JSON.
Emitted emit_checked(const TranslationUnit& unit, bool checks_uninitialised);

} // namespace cldbg::instrument
