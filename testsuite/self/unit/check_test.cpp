// The host's side of a check. testsuite/self/run-check*.exp have real devices.
#include "lib/base/support/error.hpp"
#include "lib/observe/check/findings.hpp"

#include <gmock/gmock.h>

namespace cldbg::checks {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Plan two_buffers = {.sites = {{}},
                          .names = {{}, {"a", 4}, {"b", 1}},
                          .parameters = {{.name = 1, .shift = 2, .needs_cells = true},
                                         {.name = 2, .shift = 0, .needs_cells = false}},
                          .has_cells = true};

LaunchShape shape_with(std::vector<ArgumentShape> arguments, std::size_t most_bytes = 1 << 30) {
  return {.global = {6, 4},
          .local = {3, 2},
          .offset = {10, 20},
          .arguments = std::move(arguments),
          .most_bytes = most_bytes};
}

TEST(Allowances, NameAKindOrOneLineOfAFile) {
  const Allowances allowed({"overflow", "race:b:c/k.cl:7"});
  EXPECT_TRUE(allowed.allows_all(Kind::overflow));
  EXPECT_FALSE(allowed.allows_all(Kind::race));
  EXPECT_TRUE(allowed.allows(Kind::race, {"/a/b:c/k.cl", 7}));
  EXPECT_FALSE(allowed.allows(Kind::race, {"/a/b:c/k.cl", 8}));
  EXPECT_FALSE(allowed.allows(Kind::race, {"/ab:c/k.cl", 7}));
  for (const char* word : {"", "race:", "race::7", "race:k.cl:0", "race:k.cl:x"})
    EXPECT_THROW(Allowances({word}), Error) << word;
}

TEST(LaunchCheck, GivesGlobalIdsWithTheirOffset) {
  const LaunchCheck state(two_buffers, shape_with({{}, {}}));
  const std::uint64_t last_group = std::uint64_t{3} << 11;
  ASSERT_EQ(state.group_of(last_group), 3);
  EXPECT_THAT(state.work_item(last_group + 4), ElementsAre(14, 23));
}

TEST(LaunchCheck, GivesOneBufferOneSetOfCellsOfTheSmallerSize) {
  const int first = 0, second = 0;
  const std::size_t start = first_global_cell(2) * 8, cell = words_in_cell * 8;
  EXPECT_EQ(LaunchCheck(two_buffers, shape_with({{400, &first}, {400, &second}})).bytes(),
            start + 100 * cell);
  EXPECT_EQ(LaunchCheck(two_buffers, shape_with({{400, &first}, {400, &first}})).bytes(),
            start + 400 * cell);
}

TEST(LaunchCheck, SharesCellsOnlyBetweenPartsThatOverlap) {
  const int pool = 0;
  const std::size_t start = first_global_cell(2) * 8, cell = words_in_cell * 8;
  EXPECT_EQ(LaunchCheck(two_buffers, shape_with({{400, &pool}, {400, &pool, 400}})).bytes(),
            start + 100 * cell);
  const LaunchCheck shared(two_buffers, shape_with({{400, &pool, 128}, {200, &pool}}));
  EXPECT_EQ(shared.bytes(), start + 528 * cell);
  EXPECT_EQ(shared.known_arguments()[0].cells - shared.known_arguments()[1].cells,
            128 * words_in_cell);
}

TEST(MemoryFacts, KeepStretchesThroughTheirText) {
  std::string_view text = "write_only:unwritten:0-16,32-1Ki:zeros:4";
  MemoryFacts facts = take_memory_facts(text);
  EXPECT_EQ(text, "zeros:4");
  replace_part(facts.unwritten, 8, 64, part_of(facts.unwritten, 12, 34));
  EXPECT_EQ(format_memory_facts(facts), "write_only:unwritten:0-8,8-12,28-30,64-1024:");
  for (std::string_view bad :
       {"unwritten:4:", "unwritten:4-4:", "unwritten:4-8,0-2:", "unwritten:"})
    EXPECT_THROW(take_memory_facts(bad), Error) << bad;
}

TEST(LaunchCheck, SaysThatRacesAreNotCheckedIfTheCellsDoNotFit) {
  const LaunchCheck state(two_buffers, shape_with({{1 << 20}, {}}, 1 << 20));
  ASSERT_EQ(state.gaps().size(), 1);
  EXPECT_EQ(state.gaps()[0].kind, Kind::race);
  EXPECT_THAT(state.gaps()[0].reason, HasSubstr("the device's largest has 1048576"));
}

TEST(Results, AFullLogLeavesEveryKindUnchecked) {
  const auto header = std::make_unique<Header>();
  header->gaps = gap_full_log;
  const LaunchCheck state(two_buffers, shape_with({{}, {}}));
  EXPECT_EQ(results_of(*header, state, Allowances({})).gaps.size(), 8);
}

} // namespace
} // namespace cldbg::checks
