// A user's condition at a place in a program: its code, or why it has none.
#include "lib/observe/instrument/conditions.hpp"

#include <gmock/gmock.h>

namespace cldbg::instrument {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* conditioned_program = R"(
#define LIMIT 4
#define TWICE(x) (2 * (x))
#define BUMP n++
constant int table[2] = {1, 2};
int sum_to(int n) { int sum = 0; while (n) sum += n--; return sum; }
int counted(global int* count) { return ++*count; }
int indirect(global int* count) { return counted(count); }
int linked_later(void);
int inner(int m) { return m; }
int outer(int m) { return inner(m); }
kernel void k(global int* o, global float* in, float4 v) {
  int n = o[0];
  if (n) o[1] = 1; else o[2] = 2;
#undef LIMIT
#define LIMIT 9
  int late = 3;
}
)";

// For each pair of a statement's start and a condition: the code, or else the verdict and cause.
std::vector<std::string> outcomes(const std::vector<std::pair<std::string, std::string>>& wanted) {
  const TemporaryFolder scratch;
  const Compilation compilation = {conditioned_program, "-D WIDTH=16"};
  const InspectRequest request;
  const ParsedSource source(compilation, request, scratch.path());
  std::vector<Condition> conditions;
  conditions.reserve(wanted.size());
  for (const auto& [statement, text] : wanted)
    conditions.push_back(
        {text,
         {static_cast<unsigned>(source.unit().text().find(statement)),
          statement.starts_with("o[") ? Anchor::Kind::as_body : Anchor::Kind::in_block}});
  std::vector<std::string> results;
  for (const CheckedCondition& it : check_conditions(source, conditions)) {
    const bool has_effect = it.verdict == CheckedCondition::Verdict::has_effect;
    results.push_back(it.cause.empty() ? it.code : (has_effect ? "effect: " : "") + it.cause);
  }
  return results;
}

std::vector<std::string> outcomes_at_end(const std::vector<std::string>& texts) {
  std::vector<std::pair<std::string, std::string>> wanted;
  wanted.reserve(texts.size());
  for (const std::string& text : texts)
    wanted.emplace_back("int late", text);
  return outcomes(wanted);
}

TEST(Conditions, HaveTheMacrosAndTheScopeOfTheirPlace) {
  EXPECT_THAT(outcomes({{"int late", "n > LIMIT // why"},
                        {"o[1]", "TWICE(n) > LIMIT + WIDTH"},
                        {"o[2]", "$local_id(0) == table[1]"},
                        {"int n =", "n"},
                        {"o[1]", "late"}}),
              ElementsAre("(int)(bool)(n > 9)", "(int)(bool)((2 * (n)) > 4 + 16)",
                          "(int)(bool)(((long)get_local_id(0)) == table[1])",
                          "use of undeclared identifier 'n'", HasSubstr("identifier 'late'")));
}

TEST(Conditions, ThatDoNotCompileLeaveTheOthersAlone) {
  EXPECT_THAT(outcomes_at_end({"n) || (n", "TWICE(n", "n; n", "n /* open", "n \\", "TWICE(1, 2)",
                               "v > 0", "n ==", "$count > 1", "'a", "any(v > 0)"}),
              ElementsAre("its ')' closes nothing", "its '(' is not closed", HasSubstr("';'"),
                          HasSubstr("comment"), HasSubstr("backslash"),
                          HasSubstr("too many arguments"), HasSubstr("scalar type"),
                          "expected expression", HasSubstr("'$count'"), Not(HasSubstr("(bool)")),
                          "(int)(bool)(any(v > 0))"));
  EXPECT_THAT(outcomes_at_end(std::vector<std::string>(30, "unknown")),
              testing::Each("use of undeclared identifier 'unknown'"));
}

TEST(Conditions, MustChangeNothing) {
  EXPECT_THAT(outcomes_at_end({"n = 5", "BUMP", "(o[n] |= 1)", "atomic_inc(o)", "printf(\"x\")",
                               "fract(v.x, in)", "indirect(o)", "linked_later()",
                               "(barrier(CLK_LOCAL_MEM_FENCE), 1)", "sum_to(n) + vload2(0, in).x"}),
              ElementsAre("effect: it assigns to n", "effect: it assigns to n",
                          "effect: it assigns to o[n]", "effect: it calls atomic_inc",
                          "effect: it calls printf", "effect: it calls fract",
                          "effect: it calls indirect, which calls counted, which assigns to *count",
                          "effect: it calls linked_later", "effect: it calls barrier",
                          "(int)(bool)(sum_to(n) + vload2(0, in).x)"));
  EXPECT_THAT(outcomes({{"return m", "inner(1)"}}), ElementsAre(HasSubstr("cannot be entered")));
}

} // namespace
} // namespace cldbg::instrument
