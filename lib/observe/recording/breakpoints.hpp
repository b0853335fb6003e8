// A user's breakpoints, in the program of one launch.
#pragma once

#include "lib/observe/recording/search.hpp"
#include "lib/observe/recording/stops.hpp"

namespace cldbg::recording {

// PLACE, with a file that INDEX has if there is one. A line alone is in the file of KERNEL.
Linespec linespec_in(const Index& index, const std::string& kernel, std::string_view place);

// One for each site that WHERE, an argument of --break, means.
std::vector<Breakpoint> breakpoints_at(const Index& index, const std::string& kernel,
                                       std::string_view where);

} // namespace cldbg::recording
