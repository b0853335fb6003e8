#include "lib/verify/audit/source_files.hpp"

#include "lib/base/support/files.hpp"
#include "lib/harness/driver/selection.hpp"

#include <algorithm>

namespace cldbg::audit {
namespace {

std::size_t common_last_parts(const fs::path& left, const fs::path& right) {
  const std::vector<fs::path> ours(left.begin(), left.end()), theirs(right.begin(), right.end());
  return std::mismatch(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend()).first -
         ours.rbegin();
}

} // namespace

FileIds match_files(const std::vector<recording::File>& files, const std::set<std::string>& paths) {
  FileIds ids;
  std::set<recording::Id> found;
  for (recording::Id id = 0; id < files.size(); ++id)
    for (const std::string& path : paths)
      if (std::error_code absent;
          (path == files[id].name || fs::equivalent(path, files[id].name, absent)) &&
          ids.emplace(path, id).second)
        found.insert(id);
  for (const std::string& path : paths) {
    std::size_t most_parts = ids.contains(path) ? SIZE_MAX : 0;
    for (recording::Id id = 0; id < files.size(); ++id)
      if (const std::size_t parts = common_last_parts(path, files[id].name);
          parts > most_parts && !found.contains(id)) {
        most_parts = parts;
        ids[path] = id;
      }
  }
  return ids;
}

std::string short_name(const std::vector<recording::File>& files, recording::Id file) {
  std::size_t shared_parts = 0;
  for (recording::Id other = 0; other < files.size(); ++other)
    if (other != file)
      shared_parts = std::max(shared_parts, common_last_parts(files[other].name, files[file].name));
  return last_parts(files[file].name, shared_parts + 1);
}

} // namespace cldbg::audit
