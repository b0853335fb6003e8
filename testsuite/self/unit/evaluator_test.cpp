// The evaluator, as far as it needs no program. expressions.exp has it in gdb.
#include "lib/opencl/clc/evaluator.hpp"

#include "lib/base/support/error.hpp"
#include "lib/opencl/clc/macros.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

namespace cldbg::clc {
namespace {

// The tokens of TEXT, with spaces between them. Each definition is as after "#define".
std::string expanded(const std::string& text, const std::vector<std::string>& definitions) {
  const auto lookup = [&](const std::string& name) -> std::optional<std::string> {
    for (const std::string& definition : definitions)
      if (definition.substr(0, definition.find_first_of(" (")) == name)
        return "#define " + definition;
    return std::nullopt;
  };
  return fmt::format("{}", fmt::join(expand_macros(tokenize(text), lookup), " "));
}

bool holds_without_program(const std::string& text) {
  return evaluate_condition(text, Debuggee([](const std::string&) { return std::string(); }));
}

std::string refusal_of(const std::string& text) {
  try {
    holds_without_program(text);
  } catch (const std::exception& refusal) {
    return refusal.what();
  }
  return "it has a value";
}

TEST(ClcMacros, AreNotExpandedWithinThemselves) {
  EXPECT_EQ(expanded("A", {"A B + A", "B 2 * A"}), "2 * A + A");
  EXPECT_EQ(expanded("F(F(1))", {"F(x) (x + F(x))"}),
            "( ( 1 + F ( 1 ) ) + F ( ( 1 + F ( 1 ) ) ) )");
}

TEST(ClcMacros, TakeArgumentsOnlyBeforeAParenthesis) {
  EXPECT_EQ(expanded("F + G(2)", {"F(x) -x", "G F"}), "F + - 2");
  EXPECT_EQ(expanded("P(1)", {"P (x)"}), "( x ) ( 1 )");
  EXPECT_EQ(expanded("N() V(1) V(1, (2, 3), 4)", {"N() 0", "V(a,...) a __VA_ARGS__"}),
            "0 1 1 ( 2 , 3 ) , 4");
}

TEST(ClcMacros, PasteAndQuoteTheirArgumentsUnexpanded) {
  const std::vector<std::string> macros = {"N 4", "J(a,b) a ## b", "X(a,b) J(a, b)", "S(a) #a"};
  EXPECT_EQ(expanded("J(float, N) X(float, N) J(, x) S(N)", macros), "floatN float4 x \"N\"");
  EXPECT_THROW(expanded("J(1, +)", macros), Invalid);
}

TEST(ClcMacros, AreRefusedBeforeTheyGrowPastTheLimit) {
  std::vector<std::string> doubling;
  for (int level = 0; level < 60; ++level)
    doubling.push_back(fmt::format("M{} M{} M{}", level, level + 1, level + 1));
  EXPECT_THROW(expanded("M0", doubling), Invalid);
  EXPECT_THROW(expanded("F(1", {"F(x) x"}), Invalid);
}

TEST(ClcEvaluator, FollowsTheSpecification) {
  for (const char* text : {
           "(1 && 2) == 1 && (0 || 0.5f) == 1",
           "1 << 33 == 2 && -1 << 3 == -8 && (char)200 == -56",
           "!(0 && 1 / 0) && (1 ? 2 : 1 / 0) == 2 && sizeof(1 / 0) == 4",
           "all((0 && (int2)(1)) == 0) && all(((int2)(1, 0) || 0) == (int2)(-1, 0))",
           "((float8)((float4)(1), 2, (float3)(3))).x == 1 && ((int2){4, 5}).y == 5",
           "all(((int2)(-1, 1) ? (int2)(7) : (int2)(8)) == (int2)(7, 8))",
           "0b101 + 017 + 0x10 + 'a' == 133",
           "convert_uchar_sat(300) == 255 && convert_int_rte(2.5f) == 2",
           "convert_float_rtz(16777219) == 16777218 && convert_float(16777219) == 16777220",
           "sizeof(min((char)1, (char)2)) == 1 && sizeof(pow(2.0f, 2)) == 4",
           "INT_MIN < 0 && sizeof(INT_MIN) == 4 && FLT_EPSILON + 1 > 1 && sizeof(M_PI_F) == 4",
       })
    EXPECT_TRUE(holds_without_program(text)) << text;
}

// The specification does not bound their error, so crosscheck cannot hold them to a device.
TEST(ClcEvaluator, GivesTheExactValueOfFunctionsWithoutABound) {
  for (const char* text : {"mad(2.0f, 3.0f, 4.0f) == 10", "lgamma(3.0f) == M_LN2_F",
                           "native_sqrt(2.0f) == M_SQRT2_F", "native_divide(1.0f, 8.0f) == 0.125f",
                           "mix(1000.0, 2000.0, 0.25) == 1250", "ctz((uchar)0) + ctz(48) == 12"})
    EXPECT_TRUE(holds_without_program(text)) << text;
}

TEST(ClcEvaluator, SaysWhyItRefuses) {
  const std::pair<std::string, std::string> cases[] = {
      {"(int)1e20f", "a value is converted to int, which cannot hold it"},
      {"FLT_MIN / 2", "a device may flush a subnormal float to zero"},
      {"clamp(1, 3, 2)", "the limits of clamp are out of order"},
      {"max(1, 2u)", "max(int, uint) is ambiguous; cast its arguments"},
      {"(float2)(1, 2) > 1", "a condition cannot be a vector; use any() or all()"},
      {"(int2)(float2)(1)", "float2 does not convert to int2 without convert_T or as_T"},
      {"(int4){1}", "a literal in braces must be a vector with all its components"},
      {"1 = 2", "what is assigned to is not an lvalue"},
      {"1 +", "the expression ends too early"},
      {std::string(300, '(') + "1", "it is nested more than 200 deep"},
      {std::string(5000, '!') + "1", "it has more than 4000 tokens"},
  };
  for (const auto& [text, reason] : cases)
    EXPECT_EQ(refusal_of(text), reason) << text.substr(0, 40);
}

} // namespace
} // namespace cldbg::clc
