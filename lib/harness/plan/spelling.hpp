#pragma once

#include "lib/opencl/launch/comments.hpp"

namespace cldbg {

inline constexpr std::string_view directive_verbs[] = {"backtrace", "break",  "finish", "gdb",
                                                       "label",     "launch", "next",   "print",
                                                       "require",   "step",   "type"};

// The first line whose comment was meant as a directive and is none, or 0.
std::size_t misspelt_marker(std::string_view source, const std::vector<Directive>& directives);

} // namespace cldbg
