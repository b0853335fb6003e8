#include "lib/base/support/cache.hpp"

#include "lib/base/support/error.hpp"
#include "lib/host/private_folder.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <memory>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace cldbg {
namespace {

namespace fs = std::filesystem;

constexpr std::time_t seconds_in_use = 600;

struct CacheEntry {
  fs::path path;
  std::uintmax_t bytes = 0;
  std::time_t last_use = 0;
};

bool make_writable_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  return !failure && access(folder.c_str(), W_OK | X_OK) == 0;
}

// Also closes a folder that was open to others.
bool make_private_folder(const fs::path& folder) {
  return make_writable_folder(folder) && chmod(folder.c_str(), 0700) == 0;
}

fs::path temporary_cache_root() {
  const fs::path temporary = fs::temp_directory_path();
  const std::unique_ptr<char, void (*)(void*)> folder(
      cldbg_private_folder((temporary / "cldbg-cache").c_str()), std::free);
  if (!folder)
    throw Error(temporary.string() + ": cannot create a folder: " + std::strerror(errno));
  return folder.get();
}

// Another run may be removing files meanwhile, so no failure here is an error.
std::vector<fs::path> children_of(const fs::path& folder) {
  std::vector<fs::path> children;
  std::error_code gone;
  for (fs::directory_iterator child(folder, gone), end; child != end; child.increment(gone))
    children.push_back(child->path());
  return children;
}

void measure(const fs::path& path, CacheEntry& entry) {
  struct stat status = {};
  if (lstat(path.c_str(), &status) != 0)
    return;
  entry.bytes += status.st_size;
  entry.last_use = std::max(entry.last_use, status.st_mtime);
  if (S_ISDIR(status.st_mode)) // Its time of access tells nothing: this listing sets it.
    for (const fs::path& child : children_of(path))
      measure(child, entry);
  else
    entry.last_use = std::max(entry.last_use, status.st_atime);
}

void collect_entries(const fs::path& folder, int depth, std::vector<CacheEntry>& entries) {
  std::error_code gone;
  for (const fs::path& child : children_of(folder))
    if (depth > 1 && fs::is_directory(fs::symlink_status(child, gone)))
      collect_entries(child, depth - 1, entries);
    else
      measure(child, entries.emplace_back(CacheEntry{child}));
}

// Measuring a large cache takes longer than a small command, and what is newer than this would stay
// in any case. An empty file beside the cache has the time of the last turn.
bool take_turn_to_trim(const fs::path& folder) {
  const fs::path stamp = folder.parent_path() / ("." + folder.filename().string() + "-trimmed");
  struct stat status = {};
  if (stat(stamp.c_str(), &status) == 0 &&
      std::abs(std::time(nullptr) - status.st_mtime) < seconds_in_use)
    return false;
  if (std::FILE* file = std::fopen(stamp.c_str(), "we"))
    std::fclose(file);
  return true;
}

} // namespace

fs::path user_cache() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0')
    return fs::absolute(cache);
  const char* home = std::getenv("HOME");
  return home != nullptr && *home != '\0' ? fs::absolute(home) / ".cache" : fs::path();
}

bool can_write_user_cache() {
  return make_writable_folder(user_cache());
}

fs::path cache_folder(std::string_view name, int entry_depth) {
  fs::path folder = user_cache() / "cldbg" / name;
  if (!can_write_user_cache() || !make_private_folder(folder.parent_path()) ||
      !make_private_folder(folder)) {
    folder = temporary_cache_root() / name;
    if (!make_private_folder(folder))
      throw Error(folder.string() + ": cannot create: " + std::strerror(errno));
  }
  if (take_turn_to_trim(folder))
    trim_cache(folder, entry_depth, cache_limit_bytes);
  return folder;
}

fs::path moved_below(fs::path folder, const fs::path& file) {
  for (const fs::path& part : file.lexically_normal().relative_path())
    if (part != ".." && !part.empty())
      folder /= part;
  return folder;
}

void trim_cache(const fs::path& folder, int entry_depth, std::uintmax_t limit) {
  std::vector<CacheEntry> entries;
  collect_entries(folder, entry_depth, entries);
  std::ranges::sort(entries, std::greater(), &CacheEntry::last_use);
  const std::time_t now = std::time(nullptr);
  std::uintmax_t bytes = 0;
  std::error_code gone;
  for (const CacheEntry& entry : entries) {
    bytes += entry.bytes;
    if (bytes > limit && now - entry.last_use > seconds_in_use)
      fs::remove_all(entry.path, gone);
  }
}

} // namespace cldbg
