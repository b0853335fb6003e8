#include "lib/base/support/error.hpp"
#include "lib/opencl/clc/parser.hpp"
#include "lib/verify/crosscheck/generator.hpp"
#include "lib/verify/crosscheck/search.hpp"
#include "lib/verify/crosscheck/shrink.hpp"

#include <gtest/gtest.h>
#include <set>

namespace cldbg::crosscheck {
namespace {

const Variables& variables() {
  static const Variables all({.fp16 = true, .fp64 = true});
  return all;
}

ExpressionPtr parse(const std::string& text) {
  return parse_expression(text, [](const std::string& name) {
    const auto variable = variables().find(name);
    return variable ? make_variable(variable) : nullptr;
  });
}

Expressions generate(std::uint64_t seed, int count, bool calls_builtins = false) {
  Generator generator(variables(), seed, calls_builtins);
  Expressions roots;
  while (std::ssize(roots) < count)
    roots.push_back(generator.next());
  return roots;
}

TEST(CrosscheckModel, FollowsTheSpecification) {
  const std::pair<const char*, const char*> cases[] = {
      {"1 && 2", "int 1"},
      {"1 << 33", "int 2"},
      {"uchar2_ramp << 9", "uchar2 {2, 4}"},
      {"char_minus_1 >> 9", "int -1"},
      {"(int4)(1, int2_ramp.yx, 4.5f).zw", "int2 {1, 4}"},
      {"int2_ramp ? 1 : 2", "int2 {2, 2}"},
      {"uint2_edges ? float2_ramp : 7", "float2 {1, 2}"},
      {"1 ? -1 : 0u", "uint 4294967295"},
      {"-1 < 1u", "int 0"},
      {"-1L < 1u", "int 1"},
      {"double2_ramp > 1", "long2 {0, -1}"},
      {"float_nan != float_nan", "int 1"},
      {"!half2_mixed", "short2 {0, -1}"},
      {"-float_0", "float -0"},
      {"(bool)0.5f", "bool true"},
      {"(uchar2)bool_1", "uchar2 {255, 255}"},
      {"(float)0x1000001000000001", "float 1.1529216e+18"},
      {"ulong_max * ulong_max", "ulong 1"},
      {"-7 % 2", "int -1"},
      {"0x80000000", "uint 2147483648"},
      {"2147483648", "long 2147483648"},
      {"'\\377'", "int -1"},
      {"sizeof uchar16_ramp.s012", "ulong 4"},
      {"sizeof(rows[0])", "ulong 6"},
      {"as_uint(-2.0f) == word.bits", "int 1"},
      {"(item_pointer - 1)->list[2]", "short 27"},
      {"ints + 4 - int_pointer", "long 3"},
  };
  for (const auto& [text, expected] : cases) {
    const auto expression = parse(text);
    EXPECT_EQ(expression->type().name() + " " + to_text(expression->value), expected) << text;
  }
}

TEST(CrosscheckModel, RefusesWhatHasNoOneAnswer) {
  for (const char* text :
       {"int_max + 1", "-int_min", "char2_edges + char2_edges", "1 / 0", "int_min % -1", "-1 << 1",
        "1 << 31", "(char)200", "(int)float_nan", "(uint)-1.0f", "1e-30f * 1e-10f", "int3_ramp.hi",
        "1.0f / 3.0f + 1.0f", "sizeof(bool)", "ints[4]", "ints - 1", "int2_ramp + bool_1"})
    EXPECT_THROW(parse(text), Undefined) << text;
}

TEST(CrosscheckModel, LeavesToTheDeviceWhatItCannotEvaluate) {
  for (const char* text : {"char2_ramp + 1", "int2_ramp + uint2_ramp", "1.0f ? 1 : 2", "abs(-1, 1)",
                           "0 && 1 / 0", "sizeof(item)", "nothing", "1 +", "int2_ramp.z"})
    try {
      ADD_FAILURE() << parse(text)->text;
    } catch (const Invalid& invalid) {
      EXPECT_EQ(dynamic_cast<const Undefined*>(&invalid), nullptr) << text;
    }
}

TEST(CrosscheckParser, RefusesSideEffectsAndWhatWouldEscapeAKernelOrADirective) {
  for (const std::string& text : std::initializer_list<std::string>{
           "int_1 = 2", "int_1++", "int_1 <<= 1", "1); x(", "1 // x", "1 => 2", "1\n2", "'\n'",
           "$pc", "\"s\"", "(1", "", std::string(5000, '1'), std::string(1000, '!') + "1"})
    EXPECT_THROW(parse(text), Error) << text.substr(0, 20);
}

TEST(CrosscheckGenerator, WritesTextThatReadsBackAsTheSameExpression) {
  for (const auto& root : generate(1, 3000)) {
    const auto again = parse(root->text);
    ASSERT_EQ(again->text, root->text);
    ASSERT_TRUE(same_value(again->value, root->value)) << root->text;
  }
}

TEST(CrosscheckGenerator, ReachesEveryTypeAndOperation) {
  std::set<std::string> types, operations, operators;
  for (const auto& root : generate(2, 3000))
    visit(root, [&](const ExpressionPtr& part) {
      types.insert(part->type().name());
      operations.insert(part->family());
      if (part->form == Form::binary)
        operators.insert(part->word);
    });
  EXPECT_EQ(types.size(), 67U);
  EXPECT_EQ(operators.size(), 19U);
  operations.insert("builtin");
  operations.insert("expression"); // Only a user's can be beyond the model.
  EXPECT_EQ(operations, std::set<std::string>(families().begin(), families().end()));
}

TEST(CrosscheckGenerator, CallsEveryFunctionThatHasABoundOnRequest) {
  std::set<std::string> uncalled;
  for (const Builtin& builtin : builtins())
    if (!builtin.name.starts_with("native_"))
      uncalled.insert(builtin.name);
  for (const auto& root : generate(2, 6000, true))
    visit(root, [&](const ExpressionPtr& part) { uncalled.erase(part->word); });
  EXPECT_EQ(uncalled, (std::set<std::string>{"ctz", "lgamma", "mad"}));
}

TEST(CrosscheckGenerator, FollowsItsSeed) {
  EXPECT_EQ(generate(5, 200).back()->text, generate(5, 200).back()->text);
  EXPECT_NE(generate(5, 200).back()->text, generate(6, 200).back()->text);
}

TEST(CrosscheckValues, AllowOnlyTheStatedUlps) {
  const Type type{Scalar::f32, 1};
  const auto third = parse("1.0f / 3.0f");
  EXPECT_TRUE(same_value(*from_text("0.333333433", type), third->value, third->ulps));
  EXPECT_FALSE(same_value(*from_text("0.333333462", type), third->value, third->ulps));
  EXPECT_EQ(parse("1.0 / 3.0")->ulps, 0);
  EXPECT_FALSE(same_value(*from_text("0", type), *from_text("-0", type), 3));
}

constexpr const char* known_text = R"(cause: gdb/and
owner: debugger
versions: gdb 11..13
crosscheck: value logical:&& scalar scalar => !(a && b)
cause: gdb/count
versions: gdb; pocl 3.1, intel
crosscheck: value shift if b >= 8 * sizeof(result) => 0
crosscheck: value shift vector u* => <error: no *>
cause: gdb/by-one
versions: gdb
crosscheck: value shift if b == 1 => a
)";

KnownFaults known_faults(const std::string& stanzas = known_text,
                         const known::Subject& subject = {}) {
  known::Failures failures;
  failures.parse("k.txt", "cldbg-known-failures 1\n" + stanzas);
  return KnownFaults(failures, subject);
}

std::string cause(const std::string& text, const std::string& seen, const char* gdb = "gdb 13.1") {
  return known_faults().cause_of(parse(text), Aspect::value, seen, Owner::debugger,
                                 {gdb, "pocl 3.1"});
}

TEST(CrosscheckKnown, ExcusesOnlyThePredictedAnswerInTheListedVersions) {
  EXPECT_EQ(cause("1 && 2", "0"), "gdb/and");
  EXPECT_EQ(cause("1 && 2", "2"), "");
  EXPECT_EQ(cause("1 || 2", "0"), "");
  EXPECT_EQ(cause("1 && 2", "<missing>"), "");
  EXPECT_EQ(cause("1 && 2", "0", "gdb 14.2"), "");
  EXPECT_EQ(cause("1 && 2", "0", "gdb 10.2"), "");
  EXPECT_EQ(cause("int2_ramp << 1u", "<error: no way>"), "gdb/count");
  EXPECT_EQ(cause("int2_ramp << 1", "<error: no way>"), "");
}

TEST(CrosscheckKnown, NeedsEveryWrongLanePredicted) {
  EXPECT_EQ(cause("int2_ramp << (int2)(33, 1)", "{0, 4}"), "gdb/count");
  EXPECT_EQ(cause("int2_ramp << (int2)(33, 1)", "{0, 0}"), "");
  EXPECT_EQ(cause("int2_ramp << (int2)(33, 1)", "{0, 2}"), "gdb/by-one");
}

TEST(CrosscheckKnown, ExcusesNothingForACauseThatIsFixed) {
  const KnownFaults known = known_faults(known_text, {.fixed = {"gdb/and"}});
  EXPECT_EQ(known.cause_of(parse("1 && 2"), Aspect::value, "0", Owner::debugger, {"gdb 13.1"}), "");
  EXPECT_THROW(known_faults(known_text, {.fixed = {"gdb/or"}}), Error);
}

TEST(CrosscheckKnown, ItsOwnRulesExcuseNoArbitraryValue) {
  const KnownFaults own(known::read_failures({}));
  const auto cause_of = [&](const std::string& text, const std::string& seen) {
    return own.cause_of(parse(text), Aspect::value, seen, Owner::debugger, {"gdb 13.1"});
  };
  EXPECT_EQ(cause_of("(half)1 + -3", "4"), "gdb/half-sign");
  EXPECT_EQ(cause_of("-1 - (half)3", "2"), "gdb/half-sign");
  EXPECT_EQ(cause_of("(half)1 < -3", "1"), "gdb/half-sign");
  EXPECT_EQ(cause_of("(half)1 + -3", "7"), "");
  EXPECT_EQ(cause_of("-1 - (half)3", "7"), "");
  EXPECT_EQ(cause_of("(int4)(1, (int3)7)", "{7, 7, 7, 99}"), "gdb/vector-literal");
  EXPECT_EQ(cause_of("(int4)(1, (int3)7)", "{7, 7, 8, 0}"), "");
}

TEST(CrosscheckKnown, NamesTheLineOfABadRule) {
  for (const char* rule : {"value", "colour shift => 0", "value shift => (a", "value shfit => 0",
                           "value shift if a = 1 => 0"})
    try {
      known_faults(std::string("cause: a\nversions: gdb\ncrosscheck: ") + rule);
      ADD_FAILURE() << rule;
    } catch (const Error& error) {
      EXPECT_EQ(std::string(error.what()).substr(0, 9), "k.txt:4: ");
    }
}

// The answer of a faulty evaluator to one operation, or nothing if it gets that one right.
using PlantedFault = std::function<std::string(const Expression&)>;

// A fault anywhere in an expression spoils its value.
Observer faulty(const PlantedFault& fault) {
  return [fault](const Expressions& asked) {
    std::vector<Observation> observations(asked.size());
    for (std::size_t at = 0; at < asked.size(); ++at)
      visit(asked[at], [&](const ExpressionPtr& part) {
        if (const auto answer = fault(*part); !answer.empty())
          observations[at][Aspect::value] = part == asked[at] ? answer : "12345";
      });
    return observations;
  };
}

std::string negated_and(const Expression& node) {
  const bool applies = node.word == "&&" && !node.type().is_vector();
  return !applies ? "" : node.value.lanes[0].is_zero() ? "1" : "0";
}

// "CAUSE: EXAMPLE" for each finding.
std::vector<std::string> search(
    const Expressions& roots, const PlantedFault& in_debugger,
    const PlantedFault& in_device = [](auto&) { return ""; }) {
  const KnownFaults known = known_faults();
  Findings findings(variables(), known, [](Witness) { return std::vector<std::string>{"gdb 13"}; });
  Search search(variables(), findings, faulty(in_debugger), {{Witness::device, faulty(in_device)}});
  search.admit(roots);
  while (search.is_busy())
    search.run_round();
  findings.polish(Witness::debugger, faulty(in_debugger));

  std::size_t parts = 0;
  for (const auto& root : roots)
    parts += counted_parts(root).size();
  EXPECT_EQ(search.tally().total(), parts);
  std::vector<std::string> found;
  for (const Finding& finding : findings.sorted()) {
    const Fault& fault = finding.example.fault;
    found.push_back((fault.witness == Witness::device ? "device" : fault.cause) + ": " +
                    finding.example.expression->text);
  }
  return found;
}

using Texts = std::vector<std::string>;

TEST(CrosscheckSearch, FindsNothingInARightDebugger) {
  EXPECT_EQ(search(generate(3, 500), [](auto&) { return ""; }), Texts{});
}

TEST(CrosscheckSearch, GroupsAndShrinksEveryCaseOfOneFault) {
  const auto bad_xor = [](const Expression& node) { return node.word == "^" ? "77" : ""; };
  EXPECT_EQ(search(generate(4, 1000), bad_xor), Texts{": int_1 ^ int_1"});
}

TEST(CrosscheckSearch, SeesANewFaultAboveAndBelowAKnownOne) {
  const auto faults = [](const Expression& node) {
    return node.word == "%" ? "77" : node.word == "~" ? "88" : negated_and(node);
  };
  EXPECT_EQ(search({parse("(~int_2 && 3) % 5")}, faults),
            (Texts{": int_1 % int_1", ": ~int_1", "gdb/and: int_1 && int_1"}));
}

TEST(CrosscheckSearch, KeepsTwoOperationsWhereTheFaultNeedsBoth) {
  const auto negated_sum = [](const Expression& node) {
    return node.form == Form::unary && node.word == "-" && node.operands[0]->word == "+" ? "77"
                                                                                         : "";
  };
  EXPECT_EQ(search({parse("2 * -(ints[1] * 3 + (short)5L)")}, negated_sum),
            Texts{": -(int_1 + int_1)"});
}

TEST(CrosscheckSearch, SeesPastARefusedPointer) {
  const auto faults = [](const Expression& node) {
    return node.family() == "pointer-cast" ? "<missing>" : node.word == "[]" ? "77" : "";
  };
  const auto found = search({parse("((__global int *)global_ints)[int_2]")}, faults);
  ASSERT_EQ(found.size(), 2U);
  EXPECT_NE(found[0].find('['), found[1].find('['));
}

TEST(CrosscheckSearch, ChargesTheDeviceAndNotTheDebuggerWithTheDevicesFault) {
  const auto bad_xor = [](const Expression& node) { return node.word == "^" ? "77" : ""; };
  EXPECT_EQ(search({parse("(int_1 ^ int_2) + 1")}, bad_xor, bad_xor),
            Texts{"device: int_1 ^ int_2"});
}

TEST(CrosscheckShrink, OffersOnlyCheaperExpressionsAndKeepsTheValueInIsolation) {
  for (const auto& root : generate(7, 60)) {
    EXPECT_TRUE(same_value(isolated(root, variables())->value, root->value)) << root->text;
    for (const auto& candidate : plainer_in_any_way(root, variables()))
      ASSERT_LT(cost_of(candidate, variables()), cost_of(root, variables())) << root->text;
  }
}

} // namespace
} // namespace cldbg::crosscheck
