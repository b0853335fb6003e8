#include "lib/base/support/files.hpp"
#include "lib/harness/results/folder.hpp"
#include "lib/harness/results/junit.hpp"
#include "lib/harness/results/sum.hpp"
#include "lib/harness/results/tables.hpp"
#include "lib/harness/results/transcript.hpp"

#include <gmock/gmock.h>

namespace cldbg {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Kind = Excerpt::Kind;

Job job_in(const std::string& sum) {
  return parse_sum(sum, "k.cl").pair.jobs[0];
}

std::vector<std::string> lines_of(const Transcript& transcript, std::size_t result) {
  const Excerpt& excerpt = transcript.excerpts.at(result);
  std::vector<std::string> lines;
  for (std::size_t at = excerpt.first; at < excerpt.end; ++at)
    lines.push_back(transcript.lines.at(at));
  return lines;
}

TEST(Transcript, EachCheckHasItsOwnLinesEvenIfNamesRepeat) {
  const Transcript transcript =
      read_transcript(job_in("KFAIL: p (PRMS: gdb/x)\nFAIL: p\nPASS: silent\nERROR: added later"),
                      "print 1\r\n$1 = 1\r\n(gdb) KFAIL: k.cl: p (PRMS: gdb/x)\n    seen: FAIL: p\n"
                      "print 9\nPASS: k.cl: left out\nprint 2\n$2 = 2\nFAIL: k.cl: p\n    seen: "
                      "2\nPASS: k.cl: silent\n");
  EXPECT_THAT(lines_of(transcript, 0), ElementsAre("print 1", "$1 = 1"));
  EXPECT_THAT(lines_of(transcript, 1), ElementsAre("print 2", "$2 = 2"));
  EXPECT_EQ(transcript.excerpts[1].kind, Kind::own);
  EXPECT_EQ(transcript.excerpts[2].kind, Kind::earlier);
  EXPECT_EQ(transcript.excerpts[3].kind, Kind::absent);
}

TEST(Transcript, ALongExchangeIsMarkedAsShortened) {
  std::string log;
  for (int line = 1; line <= 17; ++line)
    log += std::to_string(line) + "\n";
  const Transcript transcript = read_transcript(job_in("PASS: a"), log + "PASS: a");
  EXPECT_EQ(transcript.excerpts[0].kind, Kind::tail);
  EXPECT_EQ(lines_of(transcript, 0).front(), "2");
}

TEST(Transcript, ABatchOfAnOlderLogBelongsToNoCheck) {
  const Transcript transcript =
      read_transcript(job_in("PASS: a\nPASS: b"),
                      "source questions\n$1 = 1\n\036$2 = 2\n\036(gdb) PASS: a\nPASS: b\n");
  EXPECT_EQ(transcript.lines[2], "$2 = 2");
  EXPECT_EQ(transcript.excerpts[0].kind, Kind::none);
  EXPECT_EQ(transcript.excerpts[1].kind, Kind::none);
}

TEST(Transcript, KeepsTheSourceAsItWasWhenTheTestRan) {
  const TemporaryFolder folder;
  const std::string kernel = folder.path() / "a: b.cl";
  write_file(kernel, "\ufeff1\r\n2\r\n3\r\n4\r\n5\r\n6\r\nFAIL: 7");
  const std::string text = "(gdb) cldbg: stop " + kernel +
                           ":6\nPASS: a\ncldbg: stop none\nPASS: b\n" +
                           "cldbg: stop /nowhere.cl:1\nPASS: c";
  LogSlice log{folder.path() / "log", 0, text.size()};
  write_file(log.file, text);
  add_stop_sources(log);
  write_file(kernel, "edited");

  const Transcript transcript = read_transcript(job_in("PASS: a\nPASS: b\nPASS: c"), read_log(log));
  EXPECT_EQ(transcript.lines.back(), "PASS: c");
  const StopSource& first = transcript.stops.at(transcript.excerpts[0].stop.value_or(9));
  EXPECT_EQ(first.line, 6U);
  EXPECT_EQ(first.source, (decltype(first.source){
                              {2, "2"}, {3, "3"}, {4, "4"}, {5, "5"}, {6, "6"}, {7, "FAIL: 7"}}));
  EXPECT_FALSE(transcript.excerpts[1].stop);
  EXPECT_TRUE(transcript.stops.at(transcript.excerpts[2].stop.value_or(9)).source.empty());
}

TEST(Transcript, AnAbridgedOneKeepsWhatLedToAFailure) {
  std::string log;
  for (int line = 0; line < 1000; ++line)
    log += line == 900 ? "print b\nFAIL: b\n" : "print a\nPASS: a\n";
  const Job job = job_in(log);
  Transcript transcript = read_transcript(job, log);
  abridge(transcript, job, 300);
  EXPECT_LT(transcript.lines.size(), 50U);
  EXPECT_THAT(lines_of(transcript, 0), ElementsAre("print a"));
  EXPECT_THAT(lines_of(transcript, 900), ElementsAre("print b"));
  EXPECT_EQ(transcript.lines.at(transcript.excerpts[900].verdict), "FAIL: b");
  EXPECT_EQ(transcript.excerpts[899].kind, Kind::cut);
}

TEST(Junit, NoTwoCasesHaveOneName) {
  const std::string xml =
      format_junit({.pairs = {{.jobs = {job_in("PASS: a\nFAIL: a\nPASS: a (2)\nPASS: a")}}}});
  for (const char* name : {"a\" />", "a (3)\">", "a (2)\" />", "a (4)\" />"})
    EXPECT_THAT(xml, HasSubstr(std::string(" name=\"") + name));
}

TEST(SupportTable, JoinsEqualColumnsAndSplitsTheRest) {
  cldbg::Run run;
  std::string sum = "PASS: whole/x.cl: a\nKFAIL: part/x.cl: a\n";
  for (int version = 1; version <= 8; ++version) {
    sum += version == 2 ? "" : "PASS: part/x.cl: b\n";
    run.pairs.push_back(parse_sum(sum).pair);
    run.pairs.back().versions = {"gdb " + std::to_string(version), "pocl 3"};
  }
  const std::string text = format_support_table(run);
  EXPECT_THAT(text,
              HasSubstr("| Capability | gdb 1, gdb 2 | gdb 3 | gdb 4 | gdb 5 | gdb 6 | gdb 7 |\n"));
  EXPECT_THAT(text,
              HasSubstr("| Capability | gdb 8 |\n|---|--:|\n| on | pocl 3 |\n| part | 87.5% |\n\n"
                        "All checks pass: whole.\n"));
  EXPECT_THAT(text, Not(HasSubstr("| whole |")));
}

} // namespace
} // namespace cldbg
