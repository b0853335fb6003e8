#include "lib/verify/generate/generator.hpp"
#include "lib/verify/generate/shrink.hpp"

#include <algorithm>
#include <gmock/gmock.h>
#include <set>

namespace cldbg::generate {
namespace {

using testing::HasSubstr;

std::string source_for(std::uint64_t seed) {
  return source_of(generate_program(seed));
}

TEST(Generate, ASeedFixesTheProgram) {
  EXPECT_EQ(source_for(7), source_for(7));
  EXPECT_NE(source_for(7), source_for(8));
}

TEST(Generate, ProgramsHaveControlFlowHelpersAggregatesAndBarriers) {
  std::string all;
  for (std::uint64_t seed = 0; seed < 50; ++seed)
    all += source_for(seed);
  for (const char* feature :
       {"for (", "while (", "do {", "switch (", "} else {", "continue;", "= helper2(",
        "typedef struct", "typedef union", "][2]", " = &", "*target", "barrier(", "float4", ".s20"})
    EXPECT_THAT(all, HasSubstr(feature));
}

TEST(Generate, NothingUsesAnUndeclaredName) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Program program = generate_program(seed);
    drop_undeclared_uses(program);
    EXPECT_EQ(source_of(program), source_for(seed));
  }
}

TEST(Generate, UsesGoWithTheirDeclaration) {
  const Expression read{.form = "x", .needs = "x", .constant = "1"};
  const Expression target{.form = "x", .needs = "x"};
  Program program{.functions = {{.signature = "void k()",
                                 .body = {{.form = "$ = 2;", .expressions = {target}},
                                          {.form = "int y = $;", .expressions = {read}},
                                          {.form = "break;", .needs = {loop_to_leave}}}}}};
  drop_undeclared_uses(program);
  EXPECT_THAT(source_of(program), testing::EndsWith("void k()\n{\n  int y = 1;\n}\n"));
}

TEST(Generate, ShrinkingKeepsWhatIsInterestingInAFewLines) {
  int shrunk = 0;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    std::set<std::string> asked;
    const auto exchanges = [&](const std::string& source) {
      EXPECT_TRUE(asked.insert(source).second);
      return source.find("shared[lid] =") != source.npos;
    };
    if (!exchanges(source_for(seed)))
      continue;
    ++shrunk;
    const std::string source = source_of(shrink(generate_program(seed), exchanges));
    EXPECT_THAT(source, HasSubstr("  __local uint shared[4];\n  uint lid = get_local_id(0);\n"
                                  "  shared[lid] = "));
    EXPECT_EQ(std::ranges::count(source, '\n'), 10) << source;
  }
  EXPECT_GT(shrunk, 10);
}

} // namespace
} // namespace cldbg::generate
