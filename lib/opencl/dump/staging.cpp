#include "lib/opencl/dump/staging.hpp"

#include "lib/base/support/replacement.hpp"
#include "lib/opencl/binary/byte_reader.hpp"
#include "lib/opencl/dump/manifest.hpp"
#include <algorithm>

namespace cldbg {
namespace {

// The first of the folders on the way to PATH that is a link or a file, or else nothing.
fs::path obstacle(const fs::path& root, const fs::path& path) {
  fs::path folder = root;
  for (const fs::path& part : path.parent_path()) {
    const fs::file_status status = fs::symlink_status(folder /= part);
    if (fs::exists(status) && !fs::is_directory(status))
      return folder;
  }
  return {};
}

void make_folders(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure)
    throw Error(folder.string() + ": cannot create: " + failure.message());
}

} // namespace

Staging::Staging(fs::path target, bool replace) : target_(std::move(target)), replace_(replace) {
  if (fs::exists(target_) && !fs::is_directory(target_))
    throw Error(target_.string() + ": is not a folder");
  check_free(manifest_name);
}

fs::path Staging::add(const std::string& path, std::string_view kind, std::string_view content) {
  const fs::path file = folder_.path() / path;
  if (!obstacle(folder_.path(), path).empty() || fs::exists(file))
    throw damaged("a member has the name of another file of the dump, '" + path + "'");
  make_folders(file.parent_path());
  write_file(file, content);
  files_.push_back({path, std::string(kind), content.size()});
  return file;
}

void Staging::check_free(const std::string& path) const {
  if (const fs::path found = obstacle(target_, path); !found.empty())
    throw Error(found.string() + ": is a link or a file, where the dump needs a folder");
  const fs::path file = target_ / path;
  const fs::file_status status = fs::symlink_status(file);
  if (fs::is_directory(status))
    throw Error(file.string() + ": is a folder, where the dump needs a file");
  if (fs::exists(status) && !replace_)
    throw Error(file.string() + ": exists; choose another folder, or replace it with --force");
}

std::vector<DumpedFile> Staging::earlier_files() const {
  try {
    return replace_ ? read_manifest(target_).files : std::vector<DumpedFile>();
  } catch (const Error&) {
    return {};
  }
}

// Otherwise objects of other kernels and sizes would stay, and look like part of the new dump.
void Staging::remove_unless_replaced(const DumpedFile& earlier) const {
  if (std::ranges::count(files_, earlier.path, &DumpedFile::path) > 0 ||
      earlier.path == manifest_name || !obstacle(target_, earlier.path).empty())
    return;
  std::error_code in_use; // A folder goes with its last file.
  fs::path path = earlier.path;
  while (!path.empty() && fs::remove(target_ / path, in_use))
    path = path.parent_path();
}

void Staging::deliver(const std::string& manifest) {
  for (const DumpedFile& file : files_)
    check_free(file.path);
  check_free(manifest_name);
  const std::vector<DumpedFile> earlier = earlier_files();
  const PendingFiles pending(target_);
  for (const DumpedFile& file : files_) {
    make_folders((pending.path() / file.path).parent_path());
    write_file(pending.path() / file.path, read_bytes(folder_.path() / file.path, file.size));
  }
  write_file(pending.path() / manifest_name, manifest);
  pending.commit(manifest_name);
  for (const DumpedFile& file : earlier)
    remove_unless_replaced(file);
}

} // namespace cldbg
