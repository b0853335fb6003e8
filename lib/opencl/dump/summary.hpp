// A dump, for people.
#pragma once

#include "lib/opencl/dump/dump.hpp"

namespace cldbg {

// The debug information of every object.
std::string format_debug_report(const DumpedDevice& device);

// What "cldbg dump" prints: the kernels, where their code is, and the debug information of the
// objects that the launches run. FOLDER is the dump's, as the user named it.
std::string format_summary(const Dump& dump, const std::filesystem::path& folder);

} // namespace cldbg
