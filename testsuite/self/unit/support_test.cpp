#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"

#include <gtest/gtest.h>

namespace cldbg {

// Every property test gets the same cases on every run, unless RC_PARAMS asks for others.
[[maybe_unused]] static const int seeded = setenv("RC_PARAMS", "seed=1", 0);

TEST(Text, NormalizesBomAndLineEndings) {
  EXPECT_EQ(normalize_text("\xef\xbb\xbfx\r\ny\rz\r"), "x\ny\nz\n");
}

TEST(Text, QuotesOnlyWhatAShellWouldChange) {
  EXPECT_EQ(shell_join({"a=1,2", "it's", "", "$x"}), R"(a=1,2 'it'\''s' '' '$x')");
}

TEST(Files, ReadsWhatWasWrittenUpToTheLimit) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "a 'file'";
  write_file(file, std::string("a\0b", 3));
  EXPECT_EQ(read_bytes(file, 3), std::string("a\0b", 3));
  EXPECT_THROW(read_bytes(file, 2), Error);
  EXPECT_THROW(read_bytes("/dev/zero", 1 << 20), Error);
  EXPECT_THROW(read_bytes(folder.path(), 3), Error);
}

} // namespace cldbg
