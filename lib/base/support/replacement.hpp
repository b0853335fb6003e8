// Replacing a command's earlier output without losing it to a failure.
#pragma once

#include <filesystem>
#include <vector>

namespace cldbg {

// Files for a folder, which take the place of others only when all of them are written. They wait
// inside that folder, so that a full disk shows before anything is replaced.
class PendingFiles {
public:
  // Creates FOLDER if need be. Throws Error.
  explicit PendingFiles(std::filesystem::path folder);
  ~PendingFiles();
  PendingFiles(const PendingFiles&) = delete;
  PendingFiles& operator=(const PendingFiles&) = delete;

  // Where to write them, under the paths that they are to have in the folder.
  const std::filesystem::path& path() const { return waiting_; }

  // Moves them in. LAST is the one that describes the others.
  void commit(const std::filesystem::path& last) const;

private:
  std::filesystem::path folder_, waiting_;
};

// The subfolder in which earlier output waits until a command has made its own.
constexpr const char* previous_folder_name = "cldbg.previous";

// Moves FILES, which are relative to FOLDER, there. If it is occupied, they are only the remains
// of a command that failed, and are removed.
void set_aside(const std::filesystem::path& folder,
               const std::vector<std::filesystem::path>& files);

void discard_previous(const std::filesystem::path& folder);

} // namespace cldbg
