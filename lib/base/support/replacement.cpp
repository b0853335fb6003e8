#include "lib/base/support/replacement.hpp"

#include "lib/base/support/error.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace cldbg {

namespace fs = std::filesystem;

PendingFiles::PendingFiles(fs::path folder) : folder_(std::move(folder)) {
  std::error_code failure;
  fs::create_directories(folder_, failure);
  std::string name = folder_ / ".cldbg-pending-XXXXXX";
  if (failure || mkdtemp(name.data()) == nullptr)
    throw Error(folder_.string() +
                ": cannot write there: " + (failure ? failure.message() : std::strerror(errno)));
  waiting_ = name;
}

PendingFiles::~PendingFiles() {
  std::error_code ignored;
  fs::remove_all(waiting_, ignored);
}

void PendingFiles::commit(const fs::path& last) const {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(waiting_)) {
    const fs::path name = entry.path().lexically_relative(waiting_);
    if (entry.is_directory()) // These take room, so they come before anything is replaced.
      fs::create_directory(folder_ / name);
    else
      files.push_back(name);
  }
  std::partition(files.begin(), files.end(), [&](const fs::path& name) { return name != last; });
  for (const fs::path& name : files)
    fs::rename(waiting_ / name, folder_ / name);
}

void set_aside(const fs::path& folder, const std::vector<fs::path>& files) {
  const fs::path previous = folder / previous_folder_name;
  const bool is_occupied = fs::exists(previous);
  for (const fs::path& name : files) {
    if (is_occupied) {
      fs::remove_all(folder / name);
    } else if (fs::exists(fs::symlink_status(folder / name))) {
      fs::create_directories((previous / name).parent_path());
      fs::rename(folder / name, previous / name);
    }
  }
}

void discard_previous(const fs::path& folder) {
  fs::remove_all(folder / previous_folder_name);
}

} // namespace cldbg
