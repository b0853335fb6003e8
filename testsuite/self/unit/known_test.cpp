#include "lib/base/support/files.hpp"
#include "lib/harness/known/records.hpp"
#include "lib/harness/known/usage.hpp"

#include <gtest/gtest.h>

namespace cldbg::known {
namespace {

using Names = std::set<std::string, std::less<>>;

const std::string header = "cldbg-known-failures 1\n";
const std::string stanza = header + "cause: a/b\nowner: debugger\nversions: gdb\ntest: k.cl\n";

Failures parse(const std::string& text) {
  Failures failures;
  failures.parse("k.txt", text);
  return failures;
}

Texts expand(const std::string& pattern, const std::string& lists = "") {
  return parse(stanza + lists + "check: " + pattern + " => 0").entries.at(0).check.expand();
}

std::string refusal(const std::string& text) {
  try {
    format_entries(parse(text), "k.cl", {}, {"gdb 13.1"});
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

bool holds(const char* condition, const Programs& programs) {
  return VersionCondition(condition).holds(programs);
}

TEST(KnownVersions, CountsABoundAsFarAsItIsSpelt) {
  for (const char* inside : {"gdb", "gdb 13", "gdb 13.1", "gdb 13.1.0", "gdb 11..13", "gdb 9..",
                             "gdb ..13.1", "gdb ..", "gdb\t013", "gdb ..99999999999999999999999"})
    EXPECT_TRUE(holds(inside, {"gdb 13.1"})) << inside;
  for (const char* outside : {"lldb", "gdb 1", "gdb 13.2..", "gdb ..13.0", "gdb 13.1.1", "gdb ..9"})
    EXPECT_FALSE(holds(outside, {"gdb 13.1"})) << outside;
}

TEST(KnownVersions, NeedsOneChoiceOfEachCondition) {
  EXPECT_TRUE(holds("gdb; pocl 3.1, intel", {"gdb 13.1", "intel 2024.1"}));
  EXPECT_FALSE(holds("gdb; pocl 3.1, intel", {"gdb 13.1", "pocl 7.1"}));
  EXPECT_FALSE(holds("gdb;", {"gdb 13.1"}));
  EXPECT_FALSE(holds("x86_64; aarch64", {}));
  EXPECT_TRUE(holds("gdbserver 13", {"gdb 13.1", "gdbserver"}));
  EXPECT_FALSE(holds("gdb", {"gdbserver"}));
}

TEST(KnownVersions, PutsAnUnknownVersionInNoRange) {
  EXPECT_TRUE(holds("pocl", {"pocl "}));
  EXPECT_FALSE(holds("pocl ..6", {"pocl "}));
}

TEST(KnownVersions, KnowsEveryRuntimeAndDebugger) {
  for (const char* name : {"pocl", "intel", "oclgrind", "nvidia", "unknown"})
    EXPECT_TRUE(VersionCondition(name).names_runtime()) << name;
  EXPECT_FALSE(VersionCondition("gdb, lldb; gdbserver").names_runtime());
}

TEST(KnownVersions, RefusesWhatIsNoChoice) {
  for (const char* text : {"gdb >= 11", "gdb,", "gdb 1.", "gdb 1...2", "gdb..3", "13", "gdb 1 2",
                           "gbd", "gdb13", "GDB", "gdb; ;lldb"})
    EXPECT_THROW(VersionCondition{text}, Error) << text;
}

TEST(KnownPatterns, ExpandsChoicesAndLists) {
  EXPECT_EQ(expand("@(a,b)@(,2)").exact, (Names{"a", "a2", "b", "b2"}));
  EXPECT_EQ(expand("@(@more)4", "list: few = x, y\nlist: more = @few,z\n").exact,
            (Names{"x4", " y4", "z4"}));
  EXPECT_EQ(expand("a@@b @1 @(c @").exact, Names{"a@b @1 @(c @"});
  EXPECT_EQ(expand("a@()").exact, Names{});
}

TEST(KnownPatterns, MatchesAnyTextOnlyWhereItIsAsked) {
  const Texts texts = expand("ab@*b@*bc");
  EXPECT_TRUE(texts.contains("abbbc"));
  EXPECT_TRUE(texts.contains("ab-b-bc-bc"));
  EXPECT_FALSE(texts.contains("abbc"));
  EXPECT_FALSE(texts.contains("abbbc."));
  EXPECT_FALSE(expand("a*").contains("ab"));
}

TEST(KnownPatterns, SeesTheListsAboveItsOwnLineInItsOwnFile) {
  Failures failures = parse(stanza + "list: n = 1\ncheck: @n => 0\nlist: n = 2\ncheck: @n => 0");
  failures.parse("other.txt", stanza + "check: @n => 0\nlist: n = 3");
  EXPECT_EQ(failures.entries[0].check.expand().exact, Names{"1"});
  EXPECT_EQ(failures.entries[1].check.expand().exact, Names{"2"});
  EXPECT_THROW(failures.entries[2].check.expand(), Error);
}

TEST(KnownPatterns, RefusesWhatIsPastALimit) {
  EXPECT_EQ(refusal(stanza + "list: a = @a\ncheck: @a => 0"),
            "k.txt:7: lists are nested more than 20 deep");
  EXPECT_EQ(refusal(stanza + "list: d = 0,1,2,3,4,5,6,7,8,9\ncheck: @d@d@d@d@d@(a,b) => 0"),
            "k.txt:7: the pattern stands for more than 100000 texts");
  const std::string wide = "list: a = " + std::string(1 << 20, 'x') + "\nlist: b = @a@a@a@a@a@a\n";
  EXPECT_EQ(refusal(stanza + wide + "check: @b@b@b@b@b@b@b@b@b => 0"),
            "k.txt:8: the pattern needs more than 256 MiB of text to expand");
}

TEST(KnownFile, ServesTheEntriesOfOneTestAndVersion) {
  const Failures failures = parse(stanza + "check: print @(a,b[@*]) => x => {1,\t*}\n"
                                           "owner: runtime\nversions: pocl 7..\n"
                                           "maybe: c\\d => @*\n");
  const std::string first = "entry\tdebugger\ta/b\talways\t{1,\\t\\\\*}\n"
                            "names\tprint a => x\nglobs\tprint b\\\\[*\\\\] => x\n";
  EXPECT_EQ(format_entries(failures, "k.cl", {}, {"gdb 13.1", "pocl 3.1"}), first);
  EXPECT_EQ(format_entries(failures, "k.cl", {}, {"pocl 7.1"}),
            "entry\truntime\ta/b\tmaybe\t*\nnames\tc\\\\d\nglobs\n");
  EXPECT_EQ(format_entries(failures, "other.cl", {}, {"gdb 13.1"}), "");
}

TEST(KnownFile, NeedsOnlyTheFactsThatMatterToATest) {
  const Failures failures =
      parse(stanza + "check: a => 0\nversions: intel\ntest: i.cl\ncheck: a => 0");
  EXPECT_EQ(format_needs(failures, "k.cl"), "needs\tdebugger\n");
  EXPECT_EQ(format_needs(failures, "i.cl"), "needs\tdebugger\truntime\n");
  EXPECT_EQ(format_needs(failures, "other.cl"), "needs\n");
}

TEST(KnownFile, AcceptsWhatPeopleWrite) {
  for (const std::string& text :
       {std::string(), std::string("# Nothing yet."), "\n# First.\n  " + header,
        std::string("cldbg-known-failures\t 1"), header + "cause:fehler/größe",
        header + "\u00a0\u00a0cause:\u00a0a\nversions: gdb\u00a013\u200b",
        stanza + "test: other.cl\ncheck: @nothing => 0", stanza + "crosscheck: nonsense"})
    EXPECT_EQ(refusal(text), "accepted") << text;
}

TEST(KnownFile, NamesTheLineAndTheFault) {
  const std::pair<std::string, std::string> cases[] = {
      {"cause: a", "k.txt:1: the first line must be 'cldbg-known-failures 1'"},
      {"\ncldbg-known-failures1", "k.txt:2: the first line must be 'cldbg-known-failures 1'"},
      {header + "cause:", "k.txt:2: expected 'KEY: TEXT'"},
      {header + "cause: two words", "k.txt:2: a cause is one word, such as gdb/logical-and"},
      {header + "owner: runtime", "k.txt:2: 'owner' comes before any 'cause'"},
      {header + "list: A = 1", "k.txt:2: expected 'list: NAME = A,B,...'"},
      {stanza + "owner: me", "k.txt:6: the owner is 'debugger' or 'runtime', not 'me'"},
      {stanza + "cause: c\ncheck: a => b", "k.txt:7: 'check' comes before 'owner'"},
      {stanza + "scope: c", "k.txt:6: the scope is 'opencl' or 'general', not 'c'"},
      {stanza + "right: 1", "k.txt:6: 'right' comes before 'try'"},
      {stanza + "maybe: a =>", "k.txt:6: expected 'maybe: NAME => WRONG ANSWER'"},
      {stanza + "check: a => @b", "k.txt:6: there is no list 'b'; write @@ for @"}};
  for (const auto& [text, message] : cases)
    EXPECT_EQ(refusal(text), message);
}

TEST(KnownFile, ExpandsEveryPatternOfItsOwn) {
  const Failures own = read_failures({});
  ASSERT_FALSE(own.entries.empty());
  for (const Entry& entry : own.entries)
    for (const Pattern* pattern : {&entry.test, &entry.check, &entry.answer}) {
      const Texts texts = pattern->expand();
      EXPECT_GT(texts.exact.size() + texts.open.size(), 0U) << entry.place().text();
    }
}

TEST(KnownCauses, EachOfItsOwnIsExplainedAndHasAReproducer) {
  const Failures own = read_failures({});
  for (const Cause& cause : own.causes) {
    EXPECT_FALSE(cause.kind.empty() || cause.scope().empty() || cause.explanation.empty())
        << cause.id;
    // A step without an answer may follow, to clear up.
    const auto& attempts = cause.attempts.empty() ? cause.c_attempts : cause.attempts;
    const auto last = std::find_if(attempts.rbegin(), attempts.rend(), [](const Attempt& attempt) {
      return attempt.wrong.has_value();
    });
    ASSERT_NE(last, attempts.rend()) << cause.id;
    EXPECT_FALSE(last->right.empty()) << cause.id;
  }
  for (const Entry& entry : own.entries)
    EXPECT_EQ(entry.owner, own.require_cause(entry.cause).owner) << entry.place().text();
  EXPECT_EQ(own.find_cause("llvm/not-prototyped")->id, "gdb/not-prototyped");
}

TEST(KnownCauses, TellsOfAKernelThatDoesNotLoad) {
  const std::string kernel = stanza + "body: f();\n";
  EXPECT_TRUE(parse(kernel + "unloadable: A=1 B=2 => @*no f")
                  .causes.at(0)
                  .reproducer()
                  .ends_with("A=1 B=2 ./k\n  gives: ...no f\n  right: the kernel runs\n"));
  EXPECT_TRUE(
      parse(kernel + "unloadable: no f").causes.at(0).attempts.at(0).wrong->matches("no f"));
  EXPECT_TRUE(refusal(stanza + "unloadable: no f").ends_with("'unloadable' comes before 'body'"));
  EXPECT_TRUE(refusal(kernel + "unloadable: run => no f").ends_with("[NAME=VALUE... =>] OUTPUT'"));
}

TEST(KnownCauses, ShowsAnAuditedCheckAsPlainCommands) {
  const std::string kernel = stanza + "source: void f() {\nsource: int x;\nsource: }\n";
  const Failures failures =
      parse(kernel + "audited: --optimised line 2, hit 3: print x => 7\n"
                     "right: 1\nsource: g();\naudited: line 1: stop => no stop");
  EXPECT_EQ(failures.causes.at(0).reproducer(), R"(void f() {
  int x;
}

# gdb, in gdb --args cldbg-runner k.cl --build-options=-g
set displaced-stepping off
break k.cl:2
ignore $bpnum 2
run
print x
  gives: 7
  right: 1

g();

# gdb, in gdb --args cldbg-runner k.cl --debug
set displaced-stepping off
break k.cl:1
run
  gives: no stop
)");
  EXPECT_TRUE(refusal(kernel + "audited: line 4: stop => x").ends_with("above has no line 4"));
  for (const char* bad : {"line 1: stop", "line: stop => x", "line 1, hit 0: stop => x",
                          "line 1: next => x", "line 99999999999999999999: stop => x"})
    EXPECT_TRUE(refusal(kernel + "audited: " + bad).ends_with("=> WRONG ANSWER'")) << bad;
}

TEST(KnownCauses, ShowsAReproducerWithItsKernel) {
  const Failures failures = parse(stanza + "try: print 1 => 0\nright: 1\ndefine: int f();\n"
                                           "body: if (1) {\nbody: f();\nbody: }\n"
                                           "try: next\ntry: print f => <@*>");
  EXPECT_EQ(failures.causes.at(0).reproducer(), R"(int f();
__kernel void testkernel(__global int *data) {
  if (1) {
    f();
  }
  data[get_global_id(0)] = 1; /* stop */
}

# gdb, with no program
print 1
  gives: 0
  right: 1

# gdb, at the stop
next
print f
  gives: <...>
)");
}

TEST(KnownFixes, HoldForOneProgramAndItsVersions) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "fixed.txt", patched = folder.path() / "gdb";
  write_file(patched, "");
  fs::create_symlink(patched, folder.path() / "link");
  write_file(file, header + "cause: llvm/not-prototyped\nfixed: gdb\n"
                            "cause: gdb/rgba\nversions: gdb 19..\nfixed: /opt/@*");
  const Failures failures = read_failures({file});
  EXPECT_TRUE(failures.is_fixed("gdb/not-prototyped", {patched}, {"gdb 13.1"}));
  EXPECT_TRUE(failures.is_fixed("gdb/not-prototyped", {folder.path() / "link"}, {"gdb 13.1"}));
  EXPECT_FALSE(failures.is_fixed("gdb/not-prototyped", {"/usr/bin/gdb"}, {"gdb 13.1"}));
  EXPECT_FALSE(failures.is_fixed("gdb/rgba", {patched}, {"gdb 19.1"}));
  EXPECT_TRUE(failures.is_fixed("gdb/rgba", {"/opt/gdb"}, {"gdb 19.1"}));
  EXPECT_FALSE(failures.is_fixed("gdb/rgba", {"/opt/gdb"}, {"gdb 18.1"}));
  EXPECT_TRUE(failures.is_fixed("gdb/rgba", {"/usr/bin/gdb", {"gdb/rgba"}}, {"gdb 13.1"}));

  write_file(file, header + "cause: gdb/misspelt\nfixed: gdb");
  EXPECT_THROW(read_failures({file}), Error);
}

TEST(KnownFile, NamesTheEntriesThatARunDidNotUse) {
  const Failures failures = parse(stanza + "check: a => 0\ncheck: b => 0\nversions: lldb\n"
                                           "check: @* => 0\ncheck: @none => 0\n"
                                           "test: x.cl\ncheck: a => 0\ncheck: b => 0");
  EXPECT_EQ(unused_entries(failures, {{"k.cl", {"a"}}, {"other.cl", {"b"}}}),
            (std::vector<std::string>{"k.txt:7: 'b' matches no check of k.cl",
                                      "k.txt:10: there is no list 'none'; write @@ for @",
                                      "k.txt:12: 'test: x.cl' matches no test of this run"}));
}

} // namespace
} // namespace cldbg::known
