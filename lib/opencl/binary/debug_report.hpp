// An object's debug information, held against its source.
#pragma once

#include "lib/opencl/binary/object_file.hpp"
#include "lib/opencl/source/info.hpp"

namespace cldbg {

// Gives VARIABLES their source types and their order in the source, and adds those that were
// dropped. The object holds KERNEL and what that uses, or with no KERNEL every kernel.
std::vector<DebugVariable> compare_with_source(const std::vector<DebugVariable>& variables,
                                               const SourceInfo& source, const std::string& kernel);

// "2-4, 7, 9-13".
std::string format_lines(const std::set<std::size_t>& lines);

// The lines, and a table of the variables, indented by two spaces.
std::string format_debug_info(const DebugInfo& debug);

} // namespace cldbg
