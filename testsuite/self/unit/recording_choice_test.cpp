// Which statement a search has found. self/record-search.exp runs the searches.
#include "lib/observe/recording/choice.hpp"
#include "testsuite/self/unit/recording_samples.hpp"

#include <gmock/gmock.h>

namespace cldbg::recording::samples {
namespace {

const Search second_element = {Search::Kind::write, "buffer[1]"};

TEST(Search, ChoosesTheWriterAfterTheLastBarrier) {
  Recording recording = sample(3);
  reach(recording.histories[0], in_body);
  write(recording.histories[0], buffer, 1, 5);
  synchronize(recording);
  for (const Id site : {in_body, in_loop}) {
    reach(recording.histories[2], site);
    write(recording.histories[2], buffer, 1, 6);
  }
  reach(recording.histories[2], in_body);
  write(recording.histories[2], buffer, 2, 7);
  choose_last_write(recording, second_element, {.work_items = 2}, {buffer, 4, 4});
  EXPECT_EQ(recording.chosen, 2U);
  EXPECT_EQ(recording.histories[2].events.at(recording.chosen_event.value()).id, in_loop);
}

TEST(Search, PrefersWhatIsComputedToAConstant) {
  Recording recording = sample(1);
  reach(recording.histories[0], in_body);
  reach(recording.histories[0], in_loop);
  const Matches matches = {{Point::Kind::constant_match, 2}, {Point::Kind::match, 3}};
  choose_match(recording, {Search::Kind::infinity}, {.work_items = 1}, matches);
  EXPECT_EQ(recording.chosen_event, 2U);
  choose_match(recording, {Search::Kind::infinity}, {1, true}, matches);
  EXPECT_EQ(recording.chosen_event, 1U);
}

TEST(Search, NamesNoStatementThatTheRecordingLacks) {
  Recording recording = sample(1);
  recording.histories[0].events_left_out = 1;
  choose_last_write(recording, second_element, {.work_items = 1}, {buffer, 4, 4});
  EXPECT_FALSE(recording.chosen_event);
  EXPECT_THAT(recording.reason, testing::HasSubstr("past the size limit"));
}

} // namespace
} // namespace cldbg::recording::samples
