// Folders for files that cldbg keeps between runs, and can make again.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace cldbg {

constexpr std::uintmax_t cache_limit_bytes = std::uintmax_t{1} << 30; // For each cache.

// $XDG_CACHE_HOME, or else ~/.cache; and whether programs can write there.
std::filesystem::path user_cache();
bool can_write_user_cache();

// The cache NAME, trimmed to the limit. It lies in cldbg/ in the user's cache folder or, if that
// cannot be written, in the temporary folder, and no other user can read it. Throws Error.
std::filesystem::path cache_folder(std::string_view name, int entry_depth = 1);

// FILE's path, moved below the entry FOLDER. It cannot lead out of that.
std::filesystem::path moved_below(std::filesystem::path folder, const std::filesystem::path& file);

// Removes the entries that were used longest ago until FOLDER holds at most LIMIT bytes. An entry
// is a file, or a folder ENTRY_DEPTH levels down, which goes as a whole. What was used in the last
// ten minutes stays, as another run may still need it.
void trim_cache(const std::filesystem::path& folder, int entry_depth, std::uintmax_t limit);

} // namespace cldbg
