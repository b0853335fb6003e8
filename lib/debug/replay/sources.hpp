// The source files that gdb lists in a replay.
#pragma once

#include "lib/observe/recording/recording.hpp"

#include <filesystem>

namespace cldbg::replay {

struct SavedSources {
  // For each of the program's files: its name, made absolute and printable, and its recorded text.
  std::vector<std::string> names;
  std::vector<std::filesystem::path> copies;
};

// Whatever the names are, all copies lie within FOLDER.
SavedSources save_sources(const recording::Program& program, const std::filesystem::path& folder);

} // namespace cldbg::replay
