#include "lib/base/process/pool.hpp"
#include "lib/base/support/files.hpp"

#include <csignal>
#include <gtest/gtest.h>
#include <unistd.h>

namespace cldbg {
namespace {

Process shell(const std::string& script) {
  return {.words = {"sh", "-c", script}};
}

bool is_running(const std::string& printed_id) {
  return kill(std::stoi(printed_id), 0) == 0;
}

TEST(Process, PassesWordsEnvironmentFolderAndInput) {
  const TemporaryFolder folder;
  const auto result = run_process(
      {.words = {"sh", "-c", R"(printf '[%s]' "$@" "$A" "${HOME-none}"; cat; pwd -P >&2)", "sh", "",
                 "a \"b\""},
       .environment = {{"A", "x=y z"}},
       .unset = {"HOME"},
       .folder = folder.path(),
       .input = "text"});
  EXPECT_EQ(result.out, "[][a \"b\"][x=y z][none]text");
  EXPECT_EQ(result.err, fs::canonical(folder.path()).string() + "\n");
  EXPECT_TRUE(result.ok());
}

TEST(Process, TellsAnExitStatusFromASignal) {
  EXPECT_EQ(run_process(shell("exit 9")).describe(), "exited with status 9");
  const auto killed = run_process(shell("kill -9 $$"));
  EXPECT_EQ(killed.describe(), "was ended by SIGKILL");
  EXPECT_EQ(killed.shell_status(), 137);
}

TEST(Process, RefusesWhatCannotBeStarted) {
  const TemporaryFolder folder;
  const auto script = folder.path() / "script";
  write_file(script, "#!/no/such/interpreter\n");
  EXPECT_THROW(run_process({.words = {script}}), Error);
  fs::permissions(script, fs::perms::owner_all);
  EXPECT_THROW(run_process({.words = {script}}), Error);
  EXPECT_THROW(run_process({.words = {"cldbg-no-such-program"}}), Error);
}

TEST(Process, CapturesLargeOutputAndKeepsTheEndPastTheLimit) {
  Process process = shell("head -c 1000000 /dev/zero; echo end >&2");
  process.err = Stream::merge;
  EXPECT_EQ(run_process(process).out.size(), 1000004U);
  process.capture_limit = 100;
  const auto cut = run_process(process).out;
  EXPECT_LE(cut.size(), 100U);
  EXPECT_TRUE(cut.ends_with("end\n"));
}

TEST(Process, EndsDescendantsInOtherSessions) {
  const auto result = run_process(shell("setsid sleep 100 & echo $!"));
  EXPECT_TRUE(result.ok());
  EXPECT_FALSE(is_running(result.out));
}

TEST(Process, ATimeoutEndsAFlood) {
  Process process = shell("exec yes");
  process.timeout = Seconds(0.1);
  process.capture_limit = 1 << 20;
  EXPECT_TRUE(run_process(process).timed_out());
}

TEST(Process, CtrlCEndsTheTreeAndThrows) {
  Process process = shell("setsid sleep 100 & echo $!; wait");
  process.on_out = [](std::string_view) { raise(SIGINT); };
  ProcessResult result;
  ProcessPool pool(2);
  pool.start(process, [&](ProcessResult ended) { result = std::move(ended); });
  EXPECT_THROW(pool.wait(), Interrupted);
  EXPECT_EQ(result.ending, ProcessResult::Ending::interrupted);
  EXPECT_FALSE(is_running(result.out));
}

TEST(Process, APoolRunsChildrenTogether) {
  const TemporaryFolder folder;
  ProcessPool pool(2);
  int finished = 0;
  for (const char* script : {"touch a; until [ -e b ]; do sleep 0.01; done",
                             "touch b; until [ -e a ]; do sleep 0.01; done", "test -e a -a -e b"}) {
    Process process = shell(script);
    process.folder = folder.path();
    process.timeout = Seconds(20);
    pool.start(process, [&](const ProcessResult& result) { finished += result.ok() ? 1 : 0; });
  }
  pool.wait();
  EXPECT_EQ(finished, 3);
}

} // namespace
} // namespace cldbg
