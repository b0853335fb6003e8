#include "lib/opencl/toolchains/toolchains.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace cldbg {
namespace {

namespace fs = std::filesystem;

fs::path setting(const char* name, const fs::path& otherwise) {
  const char* value = std::getenv(name);
  return value && *value ? value : otherwise;
}

} // namespace

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::error_code unreadable;
  std::vector<fs::path> entries(fs::directory_iterator(folder, unreadable), {});
  std::sort(entries.begin(), entries.end(), [](const fs::path& left, const fs::path& right) {
    return strverscmp(left.c_str(), right.c_str()) < 0;
  });
  return entries;
}

std::vector<fs::path> toolchain_folders() {
  const fs::path data = setting("XDG_DATA_HOME", setting("HOME", "/") / ".local/share");
  return sorted_entries(fs::absolute(setting("CLDBG_TOOLCHAINS", data / "cldbg/toolchains")));
}

} // namespace cldbg
