#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/host/cldbg_host.h"
#include "lib/opencl/toolchains/debuggers.hpp"
#include "lib/opencl/toolchains/devices.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

#include <gtest/gtest.h>

namespace cldbg {
namespace {

using Words = std::vector<std::string>;

fs::path make_program(const fs::path& file) {
  fs::create_directories(file.parent_path());
  write_file(file, "");
  fs::permissions(file, fs::perms::owner_all);
  return file;
}

TEST(Debuggers, OneInABuildTreeGetsItsDataFolderBeforeTheUsersFlags) {
  const TemporaryFolder folder;
  const fs::path root = fs::canonical(folder.path());
  const fs::path gdb = make_program(root / "bob's build/gdb");
  const std::string data = root / "bob's build/data-directory";
  EXPECT_EQ(find_debugger(gdb).words(), Words{gdb});
  fs::create_directory(data);
  EXPECT_EQ(find_debugger(shell_quote(gdb.string()) + " -iex 'echo a b'").words({"-q"}),
            (Words{gdb, "-data-directory", data, "-iex", "echo a b", "-q"}));
  fs::create_symlink(gdb, root / "link");
  EXPECT_EQ(find_debugger(root / "link").flags, (Words{"-data-directory", data}));
}

TEST(Debuggers, PathsInFlagsHoldInAnyFolder) {
  const TemporaryFolder folder;
  const std::string gdb = make_program(folder.path() / "gdb");
  const std::string here = fs::current_path() / "";
  EXPECT_EQ(
      find_debugger(gdb + " -ix a --data-directory=b -x /c -ex x d").flags,
      (Words{"-ix", here + "a", "--data-directory=" + here + "b", "-x", "/c", "-ex", "x", "d"}));
}

TEST(Debuggers, TheNameTellsTheKindUnlessItIsGiven) {
  const TemporaryFolder folder;
  const std::string other = make_program(folder.path() / "other");
  EXPECT_EQ(find_debugger(make_program(folder.path() / "lldb-19")).kind, &lldb_kind());
  EXPECT_EQ(find_debugger(other).kind, &gdb_kind());
  EXPECT_EQ(find_debugger(other, &lldb_kind()).kind, &lldb_kind());
  EXPECT_THROW(find_debugger(" "), Error);
  EXPECT_THROW(find_debugger(other + " 'open"), Error);
}

TEST(Devices, FactsAreReadAsTheyWereWritten) {
  const std::vector<DeviceFacts> devices = {{"0", "A  CPU", "cpu", "Some platform", "pocl", "3.1",
                                             "15.0.6", "/lib/a b.so", "cl_khr_fp64  cl_x", true,
                                             true},
                                            {"1", "", "gpu", "Another", "unknown", "", "", ""}};
  const ProcessResult listing{.status = 0,
                              .out = "name of the runtime's own\n" +
                                     format_device_facts(devices[0]) +
                                     format_device_facts(devices[1])};
  EXPECT_EQ(read_device_listing(listing), devices);
  EXPECT_TRUE(devices[0].has_extension("cl_khr_fp64"));
  EXPECT_FALSE(devices[0].has_extension("cl_khr_fp6"));
  EXPECT_THROW(read_device_listing({.status = 0}), Error);
}

TEST(Runtimes, EachProfileHasItsTraits) {
  std::size_t count = 0;
  const cldbg_profile* profiles = cldbg_profiles(&count);
  ASSERT_EQ(runtime_traits().size(), count);
  for (std::size_t at = 0; at < count; ++at)
    EXPECT_EQ(cldbg_profile_traits(&profiles[at])->profile, &profiles[at]);
  EXPECT_EQ(kernel_cache_environment("/cache"), (Environment{{"POCL_CACHE_DIR", "/cache"}}));
}

} // namespace
} // namespace cldbg
