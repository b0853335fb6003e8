#pragma once

#include <filesystem>
#include <vector>

namespace cldbg {

// The entries of a folder, with numbers in their names in order. None if it cannot be read.
std::vector<std::filesystem::path> sorted_entries(const std::filesystem::path& folder);

// The folders that tools/install-toolchains has made.
std::vector<std::filesystem::path> toolchain_folders();

} // namespace cldbg
