// The index that the walk makes, and the stops that breakpoints mean in it.
#include "lib/observe/instrument/walk.hpp"
#include "lib/observe/recording/stops.hpp"

#include <algorithm>
#include <gmock/gmock.h>

namespace cldbg::instrument {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* indexed_program = R"(#line 1 "/src/k.cl"
int twice(int x) {
  return x +
         x;
}

kernel void k(global int* out) {
  int i = 0;
  do {
    int step = 1; i += step;
  } while (i < 3);
  for (int k = 0;
       k < 2;
       k++)
    if (i &&
        twice(i))
      return;
  for (;;) break;
})";

class Indexed : public testing::Test {
protected:
  Indexed() { walk(indexer, no_hooks); }

  // The first few characters at each site.
  std::vector<std::string> stops_at(const std::string& place) const {
    std::vector<std::string> starts;
    for (const Id site : recording::Stops(index).at(recording::read_linespec(place)))
      starts.emplace_back(unit.text().substr(index.sites[site].place.offset, 5));
    return starts;
  }

  const TranslationUnit unit{indexed_program};
  recording::Index index;
  Indexer indexer{unit, index};
  Hooks no_hooks;
};

TEST_F(Indexed, AFunctionMeansItsFirstStatement) {
  EXPECT_THAT(stops_at("k"), ElementsAre("int i"));
  EXPECT_THAT(stops_at("k.cl:twice"), ElementsAre("retur"));
}

TEST_F(Indexed, ALineMeansItsFirstStopOrTheStatementAroundItOrTheNext) {
  const std::map<int, std::string> starts = {
      {1, "retur"},  {3, "retur"},  {4, "retur"},   {5, "int i"},  {9, "int s"},  {10, "i < 3"},
      {11, "for ("}, {12, "k < 2"}, {13, "k++)\n"}, {15, "if (i"}, {17, "for ("}, {18, "}"}};
  for (const auto& [line, start] : starts)
    EXPECT_THAT(stops_at("k.cl:" + std::to_string(line)), ElementsAre(start)) << line;
}

TEST_F(Indexed, OtherPlacesHaveNoStop) {
  for (const char* place : {"k.cl:19", "other.cl:7", "rc/k.cl:7", "other.cl:k", "5", "*0x1000"})
    EXPECT_THAT(stops_at(place), IsEmpty()) << place;
}

TEST_F(Indexed, AVariableLivesInItsWholeBlock) {
  const auto step = std::ranges::find(index.regions, "step", &recording::Region::name);
  EXPECT_EQ(unit.text({step->lifetime.begin, step->lifetime.end}),
            "{\n    int step = 1; i += step;\n  }");
}

} // namespace
} // namespace cldbg::instrument
