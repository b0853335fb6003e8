#include "lib/harness/results/tables.hpp"
#include "lib/harness/results/variables.hpp"
#include "lib/verify/audit/bitcode.hpp"
#include "lib/verify/audit/floors.hpp"
#include "lib/verify/audit/hit_order.hpp"
#include "lib/verify/audit/shown_value.hpp"
#include "lib/verify/audit/source_files.hpp"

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

// How SHOWN agrees with a float that is 1000, after recording has changed the outputs so.
Agreement agreement_with_thousand(std::string_view shown,
                                  std::vector<recording::OutputChange> changes) {
  Recording run{.output_changes = std::move(changes)};
  run.program.types = {scalar_named("float", 4)};
  run.program.regions = {{.size = 4}};
  run.histories.resize(1);
  auto recorded = recording::Value::filled(4, recording::ByteState::defined);
  store(recorded.bytes.data(), 1000.0F);
  return compare_shown(read_shown(shown, run.program.types[0], {1}, {}), recorded, Playback(run, 0),
                       0, {});
}

TEST(ShownValue, MayDifferOnlyByTheRoundingThatWasSeen) {
  EXPECT_EQ(agreement_with_thousand("1000", {}), Agreement::same);
  EXPECT_EQ(agreement_with_thousand("1000.00006", {}), Agreement::differs);
  EXPECT_EQ(agreement_with_thousand("1000.00006", {{.largest_ulp = 1}}), Agreement::near);
  EXPECT_EQ(agreement_with_thousand("1000.5", {{.largest_ulp = 1}}), Agreement::differs);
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

TEST(Bitcode, FollowsAVariableAlongThePathsToALine) {
  const Bitcode module(R"(define void @k(i32 %n) {
  #dbg_value(i32 %n, !3, !DIExpression(), !6)
  call void @llvm.dbg.value(metadata i32 7, metadata !4, metadata !DIExpression()), !dbg !6
  br i1 %c, label %then, label %end, !dbg !6
then:                    ; preds = %0
  #dbg_value(i32 poison, !3, !DIExpression(), !6)
  #dbg_value(i32 1, !4, !DIExpression(), !8)
  br label %end, !dbg !7
cast:                    ; preds = %then
  %wide = sext i32 %n to i64, !dbg !10
end:                     ; preds = %then, %0
  ret void, !dbg !9
}
!1 = !DIFile(filename: "/a/\C3\A9.cl", directory: "")
!2 = distinct !DISubprogram(name: "k", scope: !1, file: !1, line: 1)
!3 = !DILocalVariable(name: "n", arg: 1, scope: !2, file: !1, line: 1)
!4 = !DILocalVariable(name: "m", scope: !2, file: !1, line: 1)
!6 = !DILocation(line: 2, column: 3, scope: !2)
!7 = !DILocation(line: 3, column: 3, scope: !2)
!8 = !DILocation(line: 4, column: 3, scope: !2)
!9 = !DILocation(line: 5, column: 3, scope: !2)
!10 = !DILocation(line: 6, column: 3, scope: !2))",
                       {{"/b/é.cl"}, {"/a/é.cl"}});
  const auto location = [&](const char* name, std::size_t line) {
    return module.location_at({1, line}, name, {1, 1});
  };
  EXPECT_EQ(location("n", 2), Bitcode::Location::in_code);
  EXPECT_EQ(location("n", 3), Bitcode::Location::none);
  EXPECT_EQ(location("m", 3), Bitcode::Location::constant);
  EXPECT_EQ(location("m", 5), Bitcode::Location::none);
  EXPECT_EQ(module.code_of({1, 3}), Bitcode::Code::work);
  EXPECT_EQ(module.code_of({1, 4}), Bitcode::Code::none);
  EXPECT_EQ(module.code_of({1, 6}), Bitcode::Code::traces);
  EXPECT_EQ(module.code_of({0, 3}), Bitcode::Code::none);
}

TEST(SourceFiles, AreToldApartByTheirFolders) {
  const std::vector<recording::File> files = {{"/p/sqrt.cl"}, {"/p/x/util.h"}, {"/p/y/util.h"}};
  EXPECT_EQ(match_files(files, {"/p/sqrt.cl", "/runtime/sqrt.cl", "/link/y/util.h", "/other.h"}),
            (FileIds{{"/p/sqrt.cl", 0}, {"/link/y/util.h", 2}}));
  EXPECT_EQ(short_name(files, 0), "sqrt.cl");
  EXPECT_EQ(short_name(files, 2), "y/util.h");
}

// The check of all values, where RUNTIME shows RIGHT of 1000 and PoCL's passes lose the others.
Result share_of_values(const std::string& runtime, std::size_t right, bool is_optimised = false) {
  std::vector<Result> results(right, {.details = {{"variable", "x"}, {"truth", "right"}}});
  results.resize(1000, {.details = {{"variable", "x"}, {"lost", "PoCL's passes"}}});
  return check_floors({.versions = {.runtime = runtime}, .jobs = {{.results = results}}},
                      is_optimised, {})
      .results[0];
}

// The shares are those of docs/support.md.
TEST(Floors, FailOnTheLossOfATenth) {
  for (const auto& [runtime, right] : std::map<std::string, std::size_t>{
           {"pocl 3.1", 898}, {"pocl 6.0", 445}, {"pocl 7.1", 364}, {"intel 2026.1", 971}}) {
    EXPECT_EQ(share_of_values(runtime, right * 97 / 100).verdict, Verdict::pass) << runtime;
    const Result worse = share_of_values(runtime, right * 9 / 10);
    EXPECT_EQ(worse.verdict, Verdict::fail) << runtime;
    EXPECT_TRUE(worse.detail("lost").starts_with("PoCL's passes")) << runtime;
  }
  for (const auto& [runtime, right] :
       std::map<std::string, std::size_t>{{"pocl 7.1", 281}, {"intel 2026.1", 296}}) {
    EXPECT_EQ(share_of_values(runtime, right, true).verdict, Verdict::pass) << runtime;
    EXPECT_EQ(share_of_values(runtime, right * 9 / 10, true).verdict, Verdict::fail) << runtime;
  }
  EXPECT_EQ(share_of_values("unknown 1", 0).verdict, Verdict::unsupported);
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
  EXPECT_EQ(count_variables(run.pairs[0]), (VariableCounts{1, 0, 0, 1, 0}));
  const std::string table = format_support_table(run);
  EXPECT_LT(table.find("| 1 (50.0%) | 0 (0.0%) | 1 (50.0%) | 0 (0.0%) |"),
            table.find("Really pass"));
  EXPECT_NE(table.find("| 1 | 0 | 0 | 0 | 0 | 100% |"), std::string::npos) << table;
}

} // namespace
} // namespace cldbg::audit
