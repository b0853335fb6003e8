#include "lib/base/support/cache.hpp"
#include "lib/base/support/files.hpp"
#include "lib/host/private_folder.h"

#include <cstdlib>
#include <ctime>
#include <gtest/gtest.h>
#include <optional>
#include <unistd.h>
#include <utime.h>

namespace cldbg {
namespace {

class ScopedVariable {
public:
  ScopedVariable(const char* name, const fs::path& value) : name_(name) {
    if (const char* earlier = std::getenv(name))
      earlier_ = earlier;
    setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { earlier_ ? setenv(name_, earlier_->c_str(), 1) : unsetenv(name_); }

private:
  const char* name_;
  std::optional<std::string> earlier_;
};

bool is_private(const fs::path& folder) {
  return fs::is_directory(folder) && fs::status(folder).permissions() == fs::perms::owner_all;
}

// The file takes no room on the disk.
void add_file(const fs::path& file, std::uintmax_t bytes, std::time_t hours_old) {
  fs::create_directories(file.parent_path());
  write_file(file, "");
  fs::resize_file(file, bytes);
  const std::time_t then = std::time(nullptr) - 3600 * hours_old;
  const utimbuf times = {then, then};
  utime(file.c_str(), &times);
  utime(file.parent_path().c_str(), &times);
}

TEST(Cache, ClosesAndTrimsTheFolderOfAnEarlierVersion) {
  const TemporaryFolder home;
  const ScopedVariable cache("XDG_CACHE_HOME", home.path());
  const fs::path sources = home.path() / "cldbg/sources";
  add_file(sources / "old.cl", cache_limit_bytes, 2);
  add_file(sources / "new.cl", 1, 1);
  fs::permissions(sources, fs::perms::all);
  EXPECT_EQ(cache_folder("sources"), sources);
  EXPECT_TRUE(is_private(sources) && is_private(sources.parent_path()));
  EXPECT_FALSE(fs::exists(sources / "old.cl"));
  EXPECT_TRUE(fs::exists(sources / "new.cl"));

  add_file(sources / "old.cl", cache_limit_bytes, 2);
  cache_folder("sources");
  EXPECT_TRUE(fs::exists(sources / "old.cl")) << "it was trimmed a moment ago";
  add_file(home.path() / "cldbg/.sources-trimmed", 0, 1);
  cache_folder("sources");
  EXPECT_FALSE(fs::exists(sources / "old.cl"));
}

TEST(Cache, LiesInTheTemporaryFolderIfTheHomeCannotBeWritten) {
  const TemporaryFolder folder;
  const ScopedVariable cache("XDG_CACHE_HOME", "/dev/null/cache");
  const ScopedVariable temporary("TMPDIR", folder.path());
  EXPECT_FALSE(can_write_user_cache());
  const fs::path sources = cache_folder("sources");
  EXPECT_EQ(sources.parent_path().parent_path(), folder.path());
  EXPECT_TRUE(is_private(sources.parent_path()));
  EXPECT_EQ(cache_folder("sources"), sources);
}

TEST(Cache, RemovesWholeEntriesButNoneInUse) {
  const TemporaryFolder folder;
  const fs::path& cache = folder.path();
  add_file(cache / "A/oldest/code", 1 << 20, 9);
  add_file(cache / "A/used again/code", 1 << 20, 10);
  add_file(cache / "A/used again/stamp", 0, 1);
  add_file(cache / "B/in use/code", 1 << 20, 0);
  trim_cache(cache, 2, 3 << 20);
  EXPECT_FALSE(fs::exists(cache / "A/oldest"));
  EXPECT_TRUE(fs::exists(cache / "A/used again/code"));
  trim_cache(cache, 2, 0);
  EXPECT_TRUE(fs::is_empty(cache / "A"));
  EXPECT_TRUE(fs::exists(cache / "B/in use/code"));
}

TEST(PrivateFolder, PassesOverOneThatOthersCanEnter) {
  const TemporaryFolder folder;
  const auto private_folder = [&] {
    char* name = cldbg_private_folder((folder.path() / "links").c_str());
    fs::path path = name != nullptr ? name : "";
    std::free(name);
    return path;
  };
  const fs::path usual = private_folder();
  EXPECT_EQ(usual.filename(), "links-" + std::to_string(geteuid()));
  fs::permissions(usual, fs::perms::all);
  const fs::path other = private_folder();
  EXPECT_NE(other, usual);
  EXPECT_TRUE(is_private(other));
  EXPECT_EQ(private_folder(), other);
}

} // namespace
} // namespace cldbg
