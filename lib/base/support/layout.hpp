#pragma once

#include <filesystem>

namespace cldbg {

// Whether this code is in one of cldbg's libraries, which another program has loaded.
bool is_guest();

// Where cldbg's own programs, the loader layer and toolchain.tcl lie: the build tree, or the
// installed package's lib folder.
std::filesystem::path tools_folder();

// Where testsuite/, kernels/ and lib/debug/gdb/ lie: the source tree, or the installed package's
// data.
std::filesystem::path data_folder();

} // namespace cldbg
