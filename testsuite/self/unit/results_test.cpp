#include "lib/base/support/error.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/results/json.hpp"
#include "lib/harness/results/junit.hpp"
#include "lib/harness/results/merge.hpp"
#include "lib/harness/results/sum.hpp"
#include "lib/harness/results/tables.hpp"

#include <algorithm>
#include <gmock/gmock.h>
#include <pugixml.hpp>
#include <rapidcheck.h>

namespace cldbg {
namespace {

using testing::HasSubstr;
using Strings = std::vector<std::string>;

Run run_of(const std::string& sum) {
  Run run{.pairs = {parse_sum(sum).pair}};
  run.pairs[0].name = "pair";
  return run;
}

Job job_of(const std::string& sum) {
  return parse_sum(sum, "k.cl").pair.jobs[0];
}

std::vector<Change> changes(const std::string& before, const std::string& after) {
  std::vector<Change> found;
  for (const auto& difference : compare_runs(run_of(before), run_of(after)).differences)
    found.push_back(difference.change);
  return found;
}

std::string awkward_text() {
  std::string text = "a";
  for (const auto& piece :
       *rc::gen::resize(8, rc::gen::container<Strings>(rc::gen::elementOf(
                               Strings{"[x]", "$", "{", "\"", "'", "</script>", "]]>", "&", "\\",
                                       " b", ": c", ".exp: d", " (e)", "é"}))))
    text += piece;
  return text;
}

Run any_run() {
  Run run{.pairs = {{.name = "pair", .versions = {"gdb 13.1", "pocl 3.1", awkward_text()}}}};
  for (const char* name : {"a: b.cl", "cldbg.types/x.exp"}) {
    Job& job = run.pairs[0].jobs.emplace_back(Job{name, capability_of(name)});
    for (int left = *rc::gen::inRange(1, 8); left > 0; --left) {
      const auto verdict = static_cast<Verdict>(*rc::gen::inRange<std::size_t>(0, verdict_count));
      Result& result = job.results.emplace_back(Result{verdict, awkward_text()});
      if (standing(verdict) == Standing::known_failure)
        result.cause = "gdb/cause";
      if (verdict != Verdict::pass)
        result.details = {{"seen", awkward_text() + "\nPASS: " + awkward_text()}, {"at", "k.cl:1"}};
    }
  }
  return run;
}

bool same_results(const Pair& left, const Pair& right) {
  return std::ranges::equal(left.jobs, right.jobs, {}, &Job::results, &Job::results) &&
         std::ranges::equal(left.jobs, right.jobs, {}, &Job::name, &Job::name) &&
         left.versions.device == right.versions.device;
}

TEST(Results, SurviveEveryFormat) {
  EXPECT_TRUE(rc::check([] {
    const cldbg::Run run = any_run();
    const Pair& pair = run.pairs[0];
    std::string windows = "\xef\xbb\xbf";
    for (const char letter : format_sum(run, pair))
      windows += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
    RC_ASSERT(same_results(parse_sum(format_sum(run, pair)).pair, pair));
    RC_ASSERT(same_results(parse_sum(windows).pair, pair));
    RC_ASSERT(same_results(parse_json(format_json(run, "."), "r.json").pairs.at(0), pair));

    pugi::xml_document xml;
    RC_ASSERT(static_cast<bool>(xml.load_string(format_junit(run).c_str())));
    const auto first = xml.child("testsuites").child("testsuite").child("testcase");
    RC_ASSERT(first.attribute("name").value() == pair.jobs[0].results[0].name);
  }));
}

TEST(Results, ACutSumFileNeverPassesForAWholeOne) {
  EXPECT_TRUE(rc::check([] {
    const cldbg::Run run = any_run();
    const std::string text = format_sum(run, run.pairs[0]);
    const Summary part = parse_sum(text.substr(0, *rc::gen::inRange<std::size_t>(0, text.size())));
    RC_ASSERT(!part.finished || same_results(part.pair, run.pairs[0]));
  }));
}

TEST(Results, ShuffledChecksAreUnchangedAndEachLossIsNoticed) {
  EXPECT_TRUE(rc::check([] {
    cldbg::Run before = any_run();
    auto& results = before.pairs[0].jobs[0].results;
    for (auto& result : results)
      result.verdict = Verdict::pass;
    cldbg::Run after = before;
    auto& moved = after.pairs[0].jobs[0].results;
    std::rotate(moved.begin(), moved.begin() + *rc::gen::inRange<std::size_t>(0, moved.size()),
                moved.end());
    RC_ASSERT(compare_runs(before, after).differences.empty());
    moved.pop_back();
    RC_ASSERT(compare_runs(before, after)[Change::vanished] == 1U);
  }));
}

TEST(Results, ReadsTheSumFilesOfGdb) {
  const Summary summary = parse_sum("Running /src/gdb.opencl/a.exp ...\n"
                                    "PASS: gdb.opencl/a.exp: print \xff\n"
                                    "DUPLICATE: gdb.opencl/a.exp: print\n"
                                    "ERROR: no such file\n"
                                    "KFAIL: gdb.opencl/a.exp: call (PRMS: gdb/123)\n"
                                    "\n\t\t=== gdb Summary ===\n");
  EXPECT_TRUE(summary.finished);
  ASSERT_EQ(summary.pair.jobs.size(), 1U);
  EXPECT_EQ(summary.pair.jobs[0].name, "gdb.opencl/a.exp");
  EXPECT_EQ(summary.pair.jobs[0].results,
            (std::vector<Result>{{Verdict::pass, "print \\xff"},
                                 {Verdict::error, "no such file"},
                                 {Verdict::kfail, "call", "gdb/123"}}));
}

TEST(Results, ClassifiesChanges) {
  using Changes = std::vector<Change>;
  EXPECT_EQ(changes("PASS: a", "FAIL: a"), Changes{Change::regression});
  EXPECT_EQ(changes("PASS: a", "KFAIL: a"), Changes{Change::regression});
  EXPECT_EQ(changes("KFAIL: a", "FAIL: a"), Changes{Change::regression});
  EXPECT_EQ(changes("FAIL: a", "UNSUPPORTED: a"), Changes{Change::regression});
  EXPECT_EQ(changes("PASS: f (x)", "FAIL: f (x) (timeout)"), Changes{Change::regression});
  EXPECT_EQ(changes("PASS: a", "FAIL: a (timeout)"), Changes{Change::regression});
  EXPECT_EQ(changes("PASS: a\nPASS: a", "PASS: a\nFAIL: a"), Changes{Change::regression});
  EXPECT_EQ(changes("PASS: a", "PASS: a\nERROR: b"), Changes{Change::regression});
  EXPECT_EQ(changes("FAIL: a (timeout)", "PASS: a"), Changes{Change::fix});
  EXPECT_EQ(changes("KFAIL: a", "KPASS: a"), Changes{Change::fix});
  EXPECT_EQ(changes("FAIL: stage build\n    stage: build\nPASS: a", "PASS: a"),
            Changes{Change::fix});
  EXPECT_EQ(changes("FAIL: a", "KFAIL: a"), Changes{Change::other});
  EXPECT_EQ(changes("PASS: a\nPASS: a", "PASS: a"), Changes{Change::vanished});
  EXPECT_EQ(changes("PASS: f (x)", "PASS: f (y)"), (Changes{Change::vanished, Change::added}));
  EXPECT_EQ(changes("FAIL: f (x)", "FAIL: f (y)"), (Changes{Change::vanished, Change::added}));
  EXPECT_EQ(changes("FAIL: f (x)", "FAIL: f (x) (timeout)"), Changes{});
}

TEST(Results, ACheckThatVariesFailsWhicheverRoundIsLast) {
  const Job job = merge_rounds(
      {job_of("FAIL: a\nPASS: b\nKFAIL: c\nPASS: d"), job_of("PASS: a\nPASS: b\nPASS: c")});
  EXPECT_FALSE(job.green);
  EXPECT_EQ(job.results,
            (std::vector<Result>{{Verdict::fail, "a", "", {{"flaky", "PASS 1, FAIL 1"}}},
                                 {Verdict::pass, "b"},
                                 {Verdict::fail, "c", "", {{"flaky", "PASS 1, KFAIL 1"}}},
                                 {Verdict::fail, "d", "", {{"flaky", "PASS 1, missing 1"}}}}));
}

TEST(Results, ShardsOfAnotherSelectionOrVersionDoNotFillAGap) {
  const auto second_shard_gaps = [](const std::string& selection, const std::string& version) {
    cldbg::Run first = run_of("cldbg: debugger gdb 13\nPASS: a.cl: x");
    cldbg::Run second = run_of("cldbg: debugger gdb " + version + "\nPASS: b.cl: x");
    first.pairs[0].shards = {{"all", 1, 2}};
    second.pairs[0].shards = {{selection, 2, 2}};
    cldbg::Run whole;
    merge_run(whole, first, "first");
    merge_run(whole, second, "second");
    return gaps(whole).size();
  };
  EXPECT_EQ(second_shard_gaps("all", "13"), 0U);
  EXPECT_EQ(second_shard_gaps("some", "13"), 2U);
  EXPECT_EQ(second_shard_gaps("all", "14"), 2U);
}

TEST(Results, GreenMeansTested) {
  EXPECT_EQ(exit_status(run_of("PASS: a\nKFAIL: b\nUNSUPPORTED: c")), exit_ok);
  EXPECT_EQ(exit_status(run_of("PASS: a\nUNRESOLVED: b")), exit_failed);
  EXPECT_EQ(exit_status(run_of("FAIL: a\n    stage: build")), exit_failed);
  EXPECT_EQ(exit_status(run_of("FAIL: a\n    stage: platform\nUNRESOLVED: b")), exit_cannot_run);
  EXPECT_EQ(exit_status(run_of("UNSUPPORTED: a")), exit_cannot_run);
  EXPECT_THAT(format_junit(run_of("UNSUPPORTED: a")), HasSubstr("errors=\"1\""));
}

TEST(Results, TheShareLeavesOutChecksWithNoDebugger) {
  const std::string alone = "PASS: a\n    debugger: none\n";
  EXPECT_EQ(count(job_of(alone)).passing_share(), "-");
  EXPECT_EQ(count(job_of(alone + "PASS: b\nKFAIL: c")).passing_share(), "50.0%");
}

TEST(Results, TheShareIsNeverRoundedUp) {
  Job job = job_of("KFAIL: a\nUNSUPPORTED: b");
  job.results.resize(10000);
  EXPECT_EQ(count(job).passing_share(), "99.9%");
  EXPECT_THAT(format_support_table(run_of("PASS: a|b/x.cl: c\nXFAIL: a|b/x.cl: d")),
              HasSubstr("| a\\|b | 50.0% |"));
}

TEST(Results, RefusesJsonThatIsNotOurs) {
  cldbg::Run run = run_of("PASS: a");
  std::string newer = format_json(run, ".");
  newer.replace(newer.find("\"version\":1"), 11, "\"version\":2");
  run.pairs[0].name = "../outside";
  for (const std::string& text :
       Strings{"", "[]", "{}", std::string(200000, '['), newer, format_json(run, ".")})
    EXPECT_THROW(parse_json(text, "r.json"), Error);
}

TEST(Utf8, SpellsOutWhatXmlAndTerminalsCannotTake) {
  EXPECT_EQ(printable("a\té€😀\n"), "a\té€😀\n");
  EXPECT_EQ(printable("\x1b\xc0\x80\xed\xa0\x80\xe2\x82"), R"(\x1b\xc0\x80\xed\xa0\x80\xe2\x82)");
}

} // namespace
} // namespace cldbg
