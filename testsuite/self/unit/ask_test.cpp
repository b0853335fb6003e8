// With the real gdb and runtime.
#include "lib/base/support/files.hpp"
#include "lib/base/support/records.hpp"
#include "lib/harness/ask/inquiry.hpp"

#include <gtest/gtest.h>

namespace cldbg::ask {
namespace {

using enum Question::Kind;

constexpr const char* kernel = R"(// cldbg: launch --global 1 --arg out=zeros:1
__attribute__((noinline)) int sum(int count) {
  volatile char word[3] = {104, -2, 0};
  volatile int total = 0;
  for (volatile int turn = 0; turn < count; ++turn)
    total += turn;

  return total + word[2];
}
__kernel void testkernel(__global int* out) {
  *out = sum(9);
}
)";
constexpr std::size_t loop_line = 6, empty_line = 7, return_line = 8;

class Ask : public testing::Test {
protected:
  Replies run(std::vector<Stop> stops, const char* text = kernel) const {
    const fs::path file = folder_.path() / "a kernel.cl";
    write_file(file, text);
    for (Stop& stop : stops)
      stop.file = file;
    const Inquiry inquiry{{.file = file, .debug = true}, std::move(stops), 2};
    const fs::path job = folder_.path() / "job";
    const JobSettings settings{.debugger = find_debugger("gdb")};
    return collect_replies(inquiry, job, run_process(prepare_inquiry(inquiry, settings, job)));
  }

  static std::vector<std::string> described(const Visit& visit) {
    std::vector<std::string> texts;
    for (const Answer& answer : visit.answers)
      texts.push_back(describe(answer));
    return texts;
  }

private:
  TemporaryFolder folder_;
};

using Texts = std::vector<std::string>;

TEST_F(Ask, VisitsChosenHitsAndGivesEachAnswerItsKind) {
  const Replies replies = run({{.line = loop_line,
                                .hits = {2, 3, 7},
                                .counts_all_hits = true,
                                .questions = {{value, "turn"}, {type, "1u + turn", true}}},
                               {.line = empty_line, .questions = {{value, "total"}}},
                               {.line = return_line,
                                .questions = {{value, "absent"},
                                              {value, "*(int *)0"},
                                              {value, "environ"},
                                              {value, "word"},
                                              {command, "echo a\\tb\\nc"},
                                              {value, "total"}}}});
  EXPECT_FALSE(replies.failure);
  ASSERT_EQ(replies.visits.size(), 4);
  EXPECT_EQ(described(replies.visits[0]), (Texts{"1", "uint"}));
  EXPECT_EQ(described(replies.visits[1]), (Texts{"2", "<unasked>"}));
  EXPECT_EQ(described(replies.visits[2]), (Texts{"6", "<unasked>"}));
  EXPECT_EQ(replies.visits[2].hit, 7);
  EXPECT_EQ(replies.breakpoints[0].hits, 9);
  EXPECT_TRUE(replies.breakpoints[1].addresses.empty());

  const Visit& last = replies.visits[3];
  EXPECT_EQ(described(last), (Texts{"<missing>", "<error: Cannot access memory at address 0x0>",
                                    "<outside the kernel>", "{104, -2, 0}", "a\tb\nc", "36"}));
  EXPECT_EQ(last.answers[0].transcript,
            "print -- absent\nNo symbol \"absent\" in current context.\n");
  ASSERT_EQ(last.frames.size(), 2);
  EXPECT_EQ(last.frames[0].function, "sum");
  EXPECT_EQ(last.frames[0].line, return_line);
  EXPECT_EQ(last.frames[1].line, 11);
  EXPECT_EQ(replies.breakpoints[2].addresses, std::vector{last.frames[0].pc});
}

TEST_F(Ask, KeepsTheAnswersBeforeACrash) {
  const Replies replies = run(
      {{.line = return_line,
        .questions = {{value, "total"}, {command, "shell kill -KILL $PPID"}, {value, "count"}}}});
  ASSERT_EQ(replies.visits.size(), 1);
  EXPECT_EQ(described(replies.visits[0]),
            (Texts{"36", "<lost: the debugger crashed with SIGKILL>", "<unasked>"}));
  ASSERT_TRUE(replies.failure);
  EXPECT_EQ(replies.failure->detail("stage"), "debugger");
}

TEST_F(Ask, NamesTheStageOfAKernelThatDoesNotBuild) {
  const Replies replies = run({{.line = 1}}, "__kernel void testkernel(__global int* o) { oops; }");
  EXPECT_TRUE(replies.visits.empty());
  ASSERT_TRUE(replies.failure);
  EXPECT_EQ(replies.failure->detail("stage"), "build");
}

TEST(Records, ComeBackAsTheyWereWritten) {
  const Texts fields = {"", "a\tb\nc\r", "\\n\\", "é"};
  const std::string line = format_record(fields);
  EXPECT_EQ(parse_record(std::string_view(line).substr(0, line.size() - 1)), fields);
}

} // namespace
} // namespace cldbg::ask
