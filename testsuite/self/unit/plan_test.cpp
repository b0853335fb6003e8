#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/harness/plan/plan.hpp"
#include "lib/harness/plan/scope.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <set>

namespace cldbg {
namespace {

using Strings = std::vector<std::string>;

const std::string stop = "x = 1; // cldbg: break\n";

std::string plan_refusal(const std::string& source) {
  try {
    parse_plan("k.cl", source);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Plan, GivesEveryKindOfCheck) {
  EXPECT_EQ(format_plan(parse_plan("k.cl", R"(// cldbg: require cl_khr_fp64
// cldbg: launch --arg a=zeros:16 --expect a=fill:16:1
// cldbg: launch --arg a=zeros:16 --expect a=fill:16:2
a = 1; // cldbg: break
// cldbg: print '\t' => 9
// cldbg: type a=>int
// cldbg: next => last
// cldbg: gdb set var a = 2 =>
// cldbg: backtrace => inner, outer
// cldbg: break work-item 1,2
/* A comment
   of two lines. */
#pragma unroll
a = 2; // cldbg: label last
)")),
            "cldbg-plan\t1\n"
            "require\t1\trequire cl_khr_fp64\tcl_khr_fp64\n"
            "expect\t2\texpect\n"
            "break\t4\tstop 1: break\t\n"
            "print\t5\tstop 1: print '\\\\t'\t'\\\\t'\t9\n"
            "type\t6\tstop 1: type a\ta\tint\n"
            "next\t7\tstop 1: next to last\t14\n"
            "gdb\t8\tstop 1, at last: gdb set var a = 2\tset var a = 2\t\n"
            "backtrace\t9\tstop 1, at last: backtrace\tinner\touter\n"
            "break\t14\tstop last: break\t1,2\n");
}

TEST(Plan, SplitsAtTheArrowThatStandsAlone) {
  EXPECT_EQ(parse_plan("k.cl", stop + "// cldbg: gdb echo a=>b => => a=>b")[1].fields,
            (Strings{"echo a=>b", "=> a=>b"}));
}

TEST(Plan, RefusesWithLineAndCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"int x;", "k.cl:1: nothing to check"},
      {"\n// cldbg: launch --global 4", "k.cl:2: nothing to check"},
      {"// cldbg: require images", "k.cl:1: nothing to check"},
      {"// cldbg: launch --globl 4", "k.cl:1: "},
      {"// cldbg: print x => 1\n" + stop, "k.cl:1: 'print' needs a 'break'"},
      {stop + "// cldbg: prnt x => 1", "k.cl:2: unknown directive 'prnt'"},
      {stop + "// cldbg:", "k.cl:2: unknown directive ''"},
      {stop + "// cldbg print x => 1", "k.cl:2: this is not a directive"},
      {stop + "//\u00a0cldbg: print x => 1", "k.cl:2: this is not a directive"},
      {stop + "y; // Then y. // cldbg: break", "k.cl:2: this is not a directive"},
      {stop + "// CLDBG: print x => 1", "k.cl:2: this is not a directive"},
      {stop + "/* cldbg: print x => 1 */", "k.cl:2: this is not a directive"},
      {stop + "// cldgb: print x => 1", "k.cl:2: this is not a directive"},
      {stop + "// cdbg: break", "k.cl:2: this is not a directive"},
      {stop + "// clldbg: prnt x => 1", "k.cl:2: this is not a directive"},
      {stop + "//! cldbg: print x => 1", "k.cl:2: this is not a directive"},
      {stop + "/** cldbg: print x => 1 */", "k.cl:2: this is not a directive"},
      {stop + "// A path: C:\\\n// cldbg: print x => 1", "k.cl:2: this is not a directive"},
      {stop + "\n// print x => 1", "k.cl:3: this is not a directive"},
      {"// cldbg: launch --global 4\n//\n//   --expect a=1\n" + stop,
       "k.cl:3: this looks like more"},
      {stop + "// cldbg: print x = 1", "k.cl:2: '=>' is missing"},
      {stop + "// cldbg: print x =>", "k.cl:2: write 'print EXPRESSION => VALUE'"},
      {stop + "// cldbg: print => 1", "k.cl:2: write 'print EXPRESSION => VALUE'"},
      {stop + "// cldbg: print x\\ => 1", "k.cl:2: a final backslash"},
      {stop + "// cldbg: print x\x03 => 1", "k.cl:2: the directive has a control character"},
      {stop + "// cldbg: print \xe9 => 1", "k.cl:2: the directive has a control character"},
      {stop + "// cldbg: print " + std::string(70000, 'x'), "k.cl:2: the directive is longer"},
      {stop + "// cldbg: next => nowhere", "k.cl:2: no line has '// cldbg: label nowhere'"},
      {stop + "// cldbg: next 2 => a", "k.cl:2: write 'next => LABEL'"},
      {stop + "// cldbg: backtrace => a,,b", "k.cl:2: '' is not a function's name"},
      {stop + "// cldbg: require fp64", "k.cl:2: write 'require images'"},
      {stop + "// cldbg: break", "k.cl:2: no code follows 'break'"},
      {"x; // cldbg: break if x", "k.cl:1: write 'break'"},
      {"x; // cldbg: break work-item -1", "k.cl:1: work-item"},
      {"x; // cldbg: label 12", "k.cl:1: write 'label NAME'"},
      {"x; // cldbg: label a\ny; // cldbg: label a", "k.cl:2: the label 'a' already marks line 1"}};
  for (const auto& [source, message] : cases)
    EXPECT_THAT(plan_refusal(source), testing::StartsWith(message)) << source.substr(0, 80);
}

TEST(Plan, LeavesProseAndSwitchedOffChecksAlone) {
  EXPECT_EQ(parse_plan("k.cl", stop + "// cldbg test k.cl runs this.\n"
                                      "// lldb: print x fails.\n"
                                      "// cldbg-plan reads this.\n"
                                      "// // cldbg: print x => 1\n"
                                      "/*\n// cldbg: print x => 1\n*/\n"
                                      "printf(\"// cldbg print\");\n")
                .size(),
            1U);
}

TEST(Plan, KnowsWhichNamesAreInScope) {
  const auto names = names_in_scope(R"(#define MACRO \
  hidden
constant int table = 1; struct pair { int member; };
int earlier(int argument) { int own; }
kernel void k(int parameter) {
  for (int closed = 0; closed < 2; ++closed) { int inner; }
  for (int bare = 0;;) parameter.x = p->y; // comment
  for (int open = 0;;) {
    int here = '}';
    int later;
  }
})",
                                    10);
  EXPECT_THAT(names, testing::IsSupersetOf({"table", "earlier", "parameter", "open", "here"}));
  for (const char* name : {"MACRO", "hidden", "member", "argument", "own", "closed", "inner",
                           "bare", "x", "y", "comment", "later"})
    EXPECT_FALSE(names.contains(name)) << name;
}

std::string awkward_directive_text() {
  const auto pieces = *rc::gen::container<Strings>(
      rc::gen::elementOf(Strings{"[exit]", "$x", "{", "}", "\"", "'", "<script>", "\\n", " ", "#2",
                                 " #", "2", "é", "/*", "="}));
  std::string text = "a";
  for (const auto& piece : pieces)
    text += piece;
  return std::string(trim(text));
}

TEST(Plan, KeepsTextAndNamesWhateverTheLayout) {
  EXPECT_TRUE(rc::check([] {
    std::string plain = stop;
    std::string saved = "\xef\xbb\xbf\r\n\r\nx = 1; //cldbg:\tbreak";
    std::vector<Strings> fields = {{""}};
    for (int left = *rc::gen::inRange(0, 12); left > 0; --left) {
      const bool again = fields.size() > 1 && *rc::gen::arbitrary<bool>();
      fields.push_back(
          {again ? fields.back()[0] : awkward_directive_text(), awkward_directive_text()});
      plain += "// cldbg: print " + fields.back()[0] + " => " + fields.back()[1] + "\n";
      saved += "\r\n\r\n\t// cldbg:  print " + fields.back()[0] + "\t=>  " + fields.back()[1] + " ";
    }
    const Plan first = parse_plan("k.cl", plain);
    const Plan second = parse_plan("k.cl", normalize_text(saved));
    RC_ASSERT(first.size() == fields.size() && second.size() == fields.size());
    std::set<std::string> names;
    for (std::size_t at = 0; at < fields.size(); ++at) {
      RC_ASSERT(first[at].fields == fields[at] && second[at].fields == fields[at]);
      RC_ASSERT(first[at].name == second[at].name);
      RC_ASSERT(names.insert(first[at].name).second);
    }
  }));
}

} // namespace
} // namespace cldbg
