// The recording's file and its queries, on recordings that are made here.
#include "lib/base/support/error.hpp"
#include "lib/observe/recording/check.hpp"
#include "lib/observe/recording/file.hpp"
#include "lib/observe/recording/layout.hpp"
#include "lib/observe/recording/log_reader.hpp"
#include "lib/observe/recording/outputs.hpp"
#include "lib/opencl/launch/element.hpp"
#include "testsuite/self/unit/recording_queries.hpp"
#include "testsuite/self/unit/recording_samples.hpp"

#include <algorithm>
#include <cmath>
#include <gmock/gmock.h>
#include <numeric>
#include <rapidcheck.h>

namespace cldbg::recording {
namespace {

using testing::HasSubstr;
using namespace samples;

// What the work-item sees after all its events.
std::string last_view(Recording recording, std::size_t work_item, Id region) {
  check_and_index(recording);
  Playback playback(recording, work_item);
  while (playback.next()) {
  }
  return format_variable(playback, region);
}

std::string refusal(std::string_view bytes) {
  try {
    recording_from_bytes(bytes);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

// A group that really runs, in a random order, and what the buffer held after each event.
struct Execution {
  Recording recording = sample(*rc::gen::inRange<std::size_t>(1, 4));
  std::map<std::pair<std::size_t, std::size_t>, std::array<int, cells>> truth;

  Execution() {
    std::array<int, cells> memory = {7, 7, 7, 7};
    for (int steps = *rc::gen::inRange(0, 30); steps > 0; --steps) {
      const auto work_item = *rc::gen::inRange<std::size_t>(0, recording.histories.size());
      const auto index = *rc::gen::inRange<std::size_t>(0, cells);
      const int value = *rc::gen::element(0, 1, 7, -1, 300), action = *rc::gen::inRange(0, 6);
      const int old = memory[index];
      History& history = recording.histories[work_item];
      if (action == 0)
        synchronize(recording);
      else if (action == 1)
        write(history, buffer, index, memory[index] = value);
      else if (action == 2)
        reach(history, *rc::gen::element<Id>(in_body, in_loop));
      else if (action == 3)
        write(history, inner, 0, value);
      else
        atomic(history, buffer, index, memory[index] = old + value, old);
      truth[{work_item, history.events.size()}] = memory;
    }
    check_and_index(recording);
  }
};

TEST(Recording, IsReadAsItWasWritten) {
  EXPECT_TRUE(rc::check([] {
    const Recording written = Execution().recording;
    const Recording read = recording_from_bytes(recording_to_bytes(written));
    RC_ASSERT(bool(read.histories == written.histories));
    RC_ASSERT(ask_everything(read) == ask_everything(written));
  }));
}

TEST(Recording, IsRefusedWhenCutOrChanged) {
  EXPECT_TRUE(rc::check([] {
    std::string bytes = recording_to_bytes(Execution().recording);
    const auto at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bytes.size()));
    RC_ASSERT(refusal(bytes.substr(0, at)) != "");
    RC_ASSERT(refusal(bytes + bytes[at]) != "");
    bytes[at] = static_cast<char>(bytes[at] ^ *rc::gen::inRange(1, 256));
    RC_ASSERT(refusal(bytes) != "");
  }));
}

TEST(Recording, IsSafeToQueryWhateverItsChecksumCovers) {
  const std::size_t first_line = seal("").size() - 4;
  Recording recording = sample(2);
  write(recording.histories[0], tile, 1, 5);
  synchronize(recording);
  atomic(recording.histories[1], buffer, 2, 8, 7);
  const std::string bytes = recording_to_bytes(recording);
  const std::string body = bytes.substr(first_line, bytes.size() - first_line - 4);
  std::size_t refused = 0;
  for (std::size_t at = 0; at < body.size(); ++at)
    for (const char value : {'\0', '\3', '\177'}) {
      const std::string changed = seal(std::string(body).replace(at, 1, 1, value));
      if (refusal(changed).empty())
        ask_everything(recording_from_bytes(changed));
      else
        ++refused;
    }
  EXPECT_GT(refused, body.size());
}

TEST(Recording, SaysWhyItIsRefused) {
  EXPECT_THAT(refusal("kernel void k() {}"), HasSubstr("not a recording"));
  EXPECT_THAT(refusal("cldbg-recording 1\n...."), HasSubstr("of version 1"));
  EXPECT_THAT(refusal("cldbg-recording 4\n...."), HasSubstr("of version 4"));
  EXPECT_THAT(refusal("cldbg-recording 1\r\n...."), HasSubstr("a transfer as text"));
  Recording recording = sample(1);
  write(recording.histories[0], tile, cells, 1);
  EXPECT_THAT(refusal(recording_to_bytes(recording)), HasSubstr("outside its variable"));
  recording = sample(1);
  recording.histories[0].events.push_back({.kind = Kind::leave, .id = end});
  reach(recording.histories[0], in_body);
  EXPECT_THAT(refusal(recording_to_bytes(recording)), HasSubstr("do not nest"));
}

TEST(Playback, CallsDefinedOnlyWhatEveryOrderGives) {
  EXPECT_TRUE(rc::check([] {
    const Execution run;
    for (const auto& [moment, memory] : run.truth) {
      Playback playback(run.recording, moment.first);
      while (playback.position() < moment.second)
        playback.next();
      const Value value = playback.read(buffer);
      for (std::size_t at = 0; at < cells; ++at)
        if (value.state_of(4 * at, 4) == ByteState::defined)
          RC_ASSERT(load<int>(&value.bytes[4 * at]) == memory[at]);
    }
  }));
}

TEST(Playback, KnowsAnotherWorkItemsWriteOnlyAfterABarrier) {
  Recording recording = sample(2);
  write(recording.histories[0], tile, 0, 10);
  write(recording.histories[1], tile, 1, 11);
  write(recording.histories[0], tile, 2, 1);
  write(recording.histories[1], tile, 2, 2);
  EXPECT_EQ(last_view(recording, 0, tile), "{10, <racing>, <racing>, <unwritten>}");
  synchronize(recording);
  EXPECT_EQ(last_view(recording, 0, tile), "{10, 11, <racing>, <unwritten>}");
}

TEST(Playback, KnowsWhatAtomicsAndEqualWritesLeave) {
  Recording recording = sample(2);
  atomic(recording.histories[0], buffer, 0, 307, 8);
  atomic(recording.histories[1], buffer, 0, 8, 7);
  for (History& history : recording.histories)
    write(history, buffer, 1, 1);
  synchronize(recording);
  EXPECT_EQ(last_view(recording, 1, buffer), "{307, 1, 7, 7}");
}

TEST(Playback, KnowsNoSharedMemoryOnceEventsAreLeftOut) {
  Recording recording = sample(2);
  write(recording.histories[0], outer, 0, 3);
  recording.histories[1].events_left_out = 1;
  EXPECT_THAT(last_view(recording, 0, buffer), testing::StartsWith("{<not recorded>, "));
  EXPECT_EQ(last_view(recording, 0, outer), "3");
}

TEST(Playback, DoesNotKnowWhatOtherGroupsChange) {
  Recording recording = sample(1);
  write(recording.histories[0], buffer, 0, 1);
  check_and_index(recording);
  const std::array last = {1, 7, 9, 7};
  note_other_groups(recording, buffer, {reinterpret_cast<const char*>(&last), sizeof last});
  EXPECT_EQ(last_view(recording, 0, buffer), "{1, 7, <racing>, 7}");
}

TEST(Playback, ForgetsAVariableThatLeavesItsScope) {
  Recording recording = sample(1);
  History& history = recording.histories[0];
  reach(history, in_loop);
  write(history, outer, 0, 1);
  write(history, inner, 0, 2);
  reach(history, in_loop);
  EXPECT_EQ(last_view(recording, 0, inner), "2");
  reach(history, in_body);
  reach(history, in_loop);
  EXPECT_EQ(last_view(recording, 0, inner), "<unwritten>");
  EXPECT_EQ(last_view(recording, 0, outer), "1");
  EXPECT_THAT(variables_at(recording.program, in_loop), testing::ElementsAre(cursor, inner));
}

TEST(Playback, GivesAPointerAsRegionAndOffset) {
  const std::map<std::uint64_t, std::string> texts = {{0, "0"},
                                                      {buffer_address + 8, "&buffer[2]"},
                                                      {buffer_address + 9, "(char*)buffer + 9"},
                                                      {buffer_address + 16, "&buffer[4]"},
                                                      {buffer_address + 20, "0x1014"}};
  for (const auto& [address, text] : texts) {
    Recording recording = sample(1);
    add(recording.histories[0], {.kind = Kind::write, .id = cursor, .type = pointer_type},
        {address});
    EXPECT_EQ(last_view(recording, 0, cursor), text);
  }
}

TEST(Playback, KnowsTheOtherBitsOfAGpusGenericAndNullPointers) {
  Program program = sample(1).program;
  program.regions[tile].address = 0x400;
  program.pointer_bits = {.added_to_local = 0x7f00'0000'0000, .local_null = UINT64_MAX};
  const PrivateState state(program);
  const Pointer generic = state.resolve(AddressSpace::private_memory, 0x7f00'0000'0408);
  EXPECT_EQ(std::pair(generic.region, generic.offset), std::pair(Id{tile}, std::uint64_t{8}));
  EXPECT_EQ(state.resolve(AddressSpace::local, UINT64_MAX).kind, Pointer::Kind::null);
}

TEST(Playback, OrdersOnlyItsOwnSubGroupAtThatOnesBarrier) {
  Recording recording = sample(3);
  write(recording.histories[1], tile, 1, 10);
  write(recording.histories[2], tile, 2, 20);
  for (std::size_t at = 0; at < 3; ++at)
    recording.histories[at].events.push_back(
        {.kind = Kind::sub_group_barrier, .id = none, .offset = at / 2});
  EXPECT_EQ(last_view(recording, 0, tile), "{<unwritten>, 10, <racing>, <unwritten>}");
  write(recording.histories[0], tile, 1, 11);
  synchronize(recording);
  EXPECT_EQ(last_view(recording, 2, tile), "{<unwritten>, 11, 20, <unwritten>}");
}

TEST(RecordedLayout, LeavesOutPaddingAndTheFourthLane) {
  SourceType small = *builtin_type("char"), wide = *builtin_type("char3");
  const SourceType either = {SourceType::Kind::union_type, "u", 4, 4, 0, {wide, small}};
  wide.member_offset = 4;
  const SourceType both = {SourceType::Kind::structure, "s", 8, 4, 0, {small, wide}};
  using Bits = std::vector<bool>;
  EXPECT_EQ(value_bytes(both, UnionMembers::all), Bits({1, 0, 0, 0, 1, 1, 1, 0}));
  EXPECT_EQ(value_bytes(either, UnionMembers::first), Bits({1, 1, 1, 0}));
  EXPECT_EQ(value_bytes(either, UnionMembers::unknown), Bits({1, 0, 0, 0}));
}

TEST(RecordedLog, IsSharedOutWithinTheLimit) {
  EXPECT_EQ(share_out({100, 5, 100, 50}, 3, 95), std::vector<Words>({20, 5, 20, 50}));
  EXPECT_TRUE(rc::check([](const std::vector<std::uint16_t>& wanted, std::uint16_t total) {
    RC_PRE(!wanted.empty());
    const std::vector<Words> needs(wanted.begin(), wanted.end());
    const std::vector<Words> shares = share_out(needs, 0, total);
    RC_ASSERT(std::ranges::equal(shares, needs, std::less_equal()));
    RC_ASSERT(std::reduce(shares.begin(), shares.end()) ==
              std::min<Words>(total, std::reduce(needs.begin(), needs.end())));
  }));
}

TEST(RecordedLog, IsRefusedOrSoundAfterAKernelWroteOverIt) {
  const std::vector<Point> points = {
      {.kind = Point::Kind::enter, .site = start},
      {.site = in_loop},
      {.kind = Point::Kind::write, .form = Point::Form::value, .region = tile, .type = int_type},
      {.kind = Point::Kind::atomic,
       .form = Point::Form::bytes,
       .region = tile,
       .type = int_type,
       .operands = {Extent()}},
      {.kind = Point::Kind::leave, .site = end}};
  EXPECT_TRUE(rc::check([&] {
    auto words = *rc::gen::container<std::vector<Words>>(rc::gen::element<Words>(0, 1, 2, 3, 4, 8));
    words.insert(words.begin(), 0);
    Recording recording = sample(1);
    try {
      recording.histories =
          read_logs({{{reinterpret_cast<const char*>(words.data()), 4 * words.size()}}}, points, {},
                    recording.program)
              .histories;
    } catch (const Error& error) {
      RC_SUCCEED(error.what());
    }
    RC_ASSERT(refusal(recording_to_bytes(recording)) == "");
  }));
}

TEST(RecordedOutputs, AreComparedInUnitsOfTheLastPlace) {
  const auto change = [](std::array<float, 3> plain, std::array<float, 3> recorded) {
    return compare_outputs("out", builtin_element("float"),
                           {reinterpret_cast<const char*>(&plain), sizeof plain},
                           {reinterpret_cast<const char*>(&recorded), sizeof recorded});
  };
  EXPECT_FALSE(change({1, NAN, 3}, {1, -NAN, 3}));
  EXPECT_FALSE(change({1, 2, 3}, {1, INFINITY, 3})->is_only_rounding);
  Recording recording = sample(1);
  recording.output_changes = {*change({1, 1, 1}, {1, 1.0000001F, 1.0000002F})};
  EXPECT_THAT(ask_everything(recording),
              HasSubstr("recording changed 2 of 3 elements of out, by at most 2 ULP: "
                        "out[1] is 1.0000001, not 1\n"));
}

} // namespace
} // namespace cldbg::recording
