#include "lib/harness/results/tables.hpp"
#include "lib/harness/results/variables.hpp"
#include "lib/verify/audit/hit_order.hpp"
#include "lib/verify/audit/shown_value.hpp"

#include <gtest/gtest.h>

namespace cldbg::audit {
namespace {

using Form = ShownValue::Form;

SourceType scalar_named(const std::string& name, std::size_t size, std::size_t offset = 0) {
  return {.kind = SourceType::Kind::scalar, .name = name, .size = size, .member_offset = offset};
}

SourceType array_of(const SourceType& element, std::size_t count) {
  return {.kind = SourceType::Kind::array,
          .size = count * element.size,
          .count = count,
          .parts = {element}};
}

std::vector<std::uint64_t> bits_shown(std::string_view text, const SourceType& type) {
  std::vector<std::uint64_t> bits;
  for (const ShownScalar& scalar : read_shown(text, type, {4}, {{"BLUE", -2}}).scalars)
    bits.push_back(scalar.bits);
  return bits;
}

TEST(ShownValue, ReadsWhatGdbShortens) {
  using Bits = std::vector<std::uint64_t>;
  EXPECT_EQ(bits_shown("{200, -1}", array_of(scalar_named("char", 1), 3)), (Bits{200, 255, 0}));
  EXPECT_EQ(bits_shown("BLUE", scalar_named("int", 4)), Bits{0xfffffffe});
  EXPECT_EQ(bits_shown("true", scalar_named("bool", 1)), Bits{1});
  EXPECT_EQ(bits_shown("0.100000001", scalar_named("float", 4)), Bits{0x3dcccccd});
}

TEST(ShownValue, KeepsTheRestOfAStructWithALostMember) {
  const SourceType pair = {.kind = SourceType::Kind::structure,
                           .size = 8,
                           .parts = {scalar_named("int", 4), scalar_named("int", 4, 4)}};
  const ShownValue value = read_shown("{a = <optimized out>, b = 7}", pair, {1}, {});
  ASSERT_EQ(value.scalars.size(), 2U);
  EXPECT_EQ(value.scalars[0].state, ShownScalar::State::optimised_out);
  EXPECT_EQ(value.scalars[1], (ShownScalar{.offset = 4, .scalar = Scalar::i32, .bits = 7}));
}

TEST(ShownValue, TellsTheGroupsArrayFromOtherShapes) {
  const auto form = [](std::string_view text) {
    return read_shown(text, scalar_named("int", 4), {2, 2}, {}).form;
  };
  EXPECT_EQ(form("{{{1, 2}, {3, 4}}}"), Form::group_array);
  EXPECT_EQ(form("{1, 2, 3, 4}"), Form::other_type);
  EXPECT_EQ(form("1.5"), Form::other_type);
  EXPECT_EQ(form("{{1, 2}"), Form::not_understood);
  EXPECT_EQ(form(std::string(100000, '{')), Form::not_understood);
}

// Two work-items, each of which runs the body of a loop as often as ROUNDS says.
Recording loop_recording(const std::vector<int>& rounds) {
  using recording::Site;
  Recording loop;
  loop.program.files.resize(1);
  loop.program.sites = {{.kind = Site::Kind::loop_condition, .place = {.line = 1}},
                        {.kind = Site::Kind::statement, .place = {.line = 2}}};
  for (const int count : rounds) {
    auto& events = loop.histories.emplace_back().events;
    for (int at = 0; at <= 2 * count; ++at)
      events.push_back({.id = static_cast<Id>(at % 2)});
  }
  return loop;
}

std::vector<std::vector<std::size_t>> orders_of(const std::vector<int>& rounds, std::size_t hits) {
  const Recording loop = loop_recording(rounds);
  Line body{.site = 1};
  for (std::uint32_t work_item = 0; work_item < rounds.size(); ++work_item)
    for (std::uint32_t round = 1; round <= static_cast<std::uint32_t>(rounds[work_item]); ++round)
      body.moments.push_back({work_item, 2 * round, 0, 1});
  return HitOrders(loop).orders(body, hits, {1, 2, 3});
}

TEST(HitOrders, OnlyALoopThatAllRepeatAlikeMayRunInStep) {
  using Orders = std::vector<std::vector<std::size_t>>;
  EXPECT_EQ(orders_of({2, 2}, 4), (Orders{{0, 1, 2}, {0, 2, 1}}));
  EXPECT_EQ(orders_of({3, 1}, 4), (Orders{{0, 1, 2}}));
  EXPECT_EQ(orders_of({2, 2}, 3), Orders());
}

TEST(AuditFigures, StandApartFromThoseOfExpressions) {
  const auto variable = [](Verdict verdict, const std::string& truth) {
    return Result{verdict, truth, "", {{"truth", truth}, {"variable", "x"}}};
  };
  const Job audit{"a.cl",
                  "audit",
                  {{Verdict::pass, "stop", "", {{"truth", "right"}}},
                   variable(Verdict::pass, "right"),
                   variable(Verdict::xfail, "missing")}};
  const Job test{"b.exp", "types", {{Verdict::pass, "print 1"}}};
  const cldbg::Run run{.pairs = {{.name = "p", .jobs = {audit, test}}}};
  EXPECT_EQ(count_variables(run.pairs[0]), (VariableCounts{1, 0, 1, 0}));
  const std::string table = format_support_table(run);
  EXPECT_LT(table.find("| 1 (50.0%) | 0 (0.0%) | 1 (50.0%) | 0 (0.0%) |"),
            table.find("Really pass"));
  EXPECT_NE(table.find("| 1 | 0 | 0 | 0 | 0 | 100% |"), std::string::npos) << table;
}

} // namespace
} // namespace cldbg::audit
