// Tells a program's files apart, also where their names end alike.
#pragma once

#include "lib/observe/recording/index.hpp"

#include <map>
#include <set>

namespace cldbg::audit {

using FileIds = std::map<std::string, recording::Id>;

// Which of FILES each path in a compiler's debug information means. It may reach a file through a
// link, or give a name from "#line" another folder. The runtime's own files are left out.
FileIds match_files(const std::vector<recording::File>& files, const std::set<std::string>& paths);

// As much of the end of a file's path as tells it from the others.
std::string short_name(const std::vector<recording::File>& files, recording::Id file);

} // namespace cldbg::audit
