#include "lib/harness/driver/focus.hpp"
#include "lib/harness/results/causes.hpp"
#include "lib/harness/results/json.hpp"
#include "lib/harness/results/merge.hpp"
#include "lib/harness/results/sum.hpp"
#include "lib/harness/results/tables.hpp"

#include <gmock/gmock.h>

namespace cldbg {
namespace {

using testing::HasSubstr;

Run run_in(const std::string& sum) {
  return {.pairs = {parse_sum(sum).pair}};
}

std::string compared(const std::string& before, const std::string& after) {
  const Run was = run_in(before), is = run_in(after);
  return format_comparison(compare_runs(was, is), was, is, 1);
}

TEST(Causes, ComeFromTheUsersFilesOrFromOurOwn) {
  known::Failures failures = known::read_failures({});
  failures.parse("k.txt", "cldbg-known-failures 1\ncause: my/bug\nabout: It is\nabout: odd.");
  cldbg::Run run = run_in("KFAIL: a (PRMS: my/bug)\nXFAIL: b (PRMS llvm/not-prototyped)\n"
                          "XFAIL: c (PRMS other/1)");
  run.pairs[0].name = "pair";
  run.causes = users_causes(failures);
  ASSERT_EQ(run.causes.size(), 1U);
  cldbg::Run merged;
  merge_run(merged, parse_json(format_json(run, "."), "r.json"), "r");

  const auto notes = explain_causes(merged);
  ASSERT_EQ(notes.size(), 3U);
  EXPECT_EQ(notes[0].owner, "debugger");
  EXPECT_THAT(notes[0].explanation, HasSubstr("prototyped_function_p"));
  EXPECT_EQ(notes[1].explanation, "It is odd.");
  EXPECT_EQ(notes[2], (CauseNote{"other/1", "runtime"}));
}

TEST(Causes, AreFixedOnlyIfNoCheckOfThemStillFails) {
  EXPECT_EQ(describe_fixes(run_in("KFAIL: a (PRMS: x)")), "");
  EXPECT_EQ(describe_fixes(run_in("KPASS: a (PRMS x)\nKFAIL: b (PRMS: x)")),
            "Partly fixed: x passes 1 of 2 checks.\n");
  EXPECT_THAT(describe_fixes(run_in("KPASS: a (PRMS x)\nKFAIL: b (PRMS: x)\n    luck: right")),
              HasSubstr("Fixed: x passes 1 of 1 check."));

  const std::string before = "PASS: p\nKFAIL: a (PRMS: x)\nKFAIL: b (PRMS: x)";
  EXPECT_THAT(compared(before, "PASS: p\nPASS: a\nPASS: b"),
              HasSubstr("  x: fixed, 2 checks now passing\n"));
  EXPECT_THAT(compared(before, "PASS: p\nPASS: a\nKFAIL: b (PRMS: x)"),
              HasSubstr("  x: partly fixed, 1 check now passing, 1 check failing\n"));
  EXPECT_THAT(compared(before, "PASS: p\nPASS: a\nFAIL: b"),
              HasSubstr("  x: 1 check now passing, 1 check worse\n"));
  EXPECT_THAT(compared(before, "PASS: p\nPASS: a"),
              HasSubstr("  x: 1 check now passing, 1 check vanished\n"));
}

TEST(Comparison, IsWorseForANewCheckThatFails) {
  const cldbg::Run before = run_in("PASS: a");
  for (const std::string verdict : {"FAIL", "UNRESOLVED"})
    EXPECT_TRUE(compare_runs(before, run_in("PASS: a\n" + verdict + ": b")).is_worse());
  EXPECT_FALSE(compare_runs(before, run_in("PASS: a\nPASS: b\nKFAIL: c")).is_worse());
  EXPECT_THAT(compared("PASS: a", "PASS: a\nPASS: b\nFAIL: c"), HasSubstr("none -> FAIL: c"));
}

TEST(Comparison, NoticesAPairThatPassedNothing) {
  cldbg::Run run = run_in("PASS: a");
  run.pairs.push_back(run_in("UNSUPPORTED: a\nFAIL: b").pairs[0]);
  run.pairs[1].name = "idle";
  EXPECT_EQ(compare_runs(run, run).untested, std::vector<const Pair*>{&run.pairs[1]});
}

TEST(Focus, KeepsWhatMayHaveCostAWantedCheck) {
  known::Failures failures;
  failures.parse("k.txt", "cldbg-known-failures 1\ncause: x\nowner: debugger\nversions: lldb\n"
                          "test: k.cl\ncheck: wanted@* => 0");
  const auto narrowed = [&](const std::string& sum) {
    Job job = parse_sum(sum, "k.cl").pair.jobs[0];
    Focus::on_causes(failures, {"x"}).narrow(job);
    std::string names = job.green ? "green" : "red";
    for (const auto& result : job.results)
      names += ", " + result.name;
    return names;
  };
  EXPECT_EQ(narrowed("PASS: a\nFAIL: b\nKPASS: c\nPASS: wanted"), "green, wanted");
  EXPECT_EQ(narrowed("PASS: a\nFAIL: wanted"), "red, wanted");
  EXPECT_EQ(narrowed("PASS: a\nFAIL: b"), "red, b");
  EXPECT_EQ(narrowed("PASS: wanted\nFAIL: stop\n    stage: breakpoint"), "red, wanted, stop");
  EXPECT_EQ(narrowed("PASS: wanted\nERROR: lost"), "red, wanted, lost");
}

} // namespace
} // namespace cldbg
