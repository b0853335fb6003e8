#pragma once

#include "lib/base/support/files.hpp"
#include "lib/opencl/dump/dump.hpp"

namespace cldbg {

// A dump is put together in a temporary folder, so that a failure leaves the user's as it was.
class Staging {
public:
  // Throws Error at once if TARGET is plainly in the way. With REPLACE, files there are
  // overwritten, and those of an earlier dump are removed.
  Staging(fs::path target, bool replace);

  // Returns where the file lies for now. Throws Error if PATH is taken.
  fs::path add(const std::string& path, std::string_view kind, std::string_view content);
  const std::vector<DumpedFile>& files() const { return files_; }

  // Moves everything to the target, the manifest last. Nothing is touched unless all of it fits.
  void deliver(const std::string& manifest);

private:
  void check_free(const std::string& path) const;
  std::vector<DumpedFile> earlier_files() const;
  void remove_unless_replaced(const DumpedFile& earlier) const;

  fs::path target_;
  bool replace_;
  TemporaryFolder folder_;
  std::vector<DumpedFile> files_;
};

} // namespace cldbg
