// Where two recordings part. self/compare-recordings.exp has those of real devices.
#include "lib/base/support/error.hpp"
#include "lib/observe/recording/check.hpp"
#include "lib/observe/recording/comparison.hpp"
#include "testsuite/self/unit/recording_samples.hpp"

#include <cmath>
#include <gmock/gmock.h>

namespace cldbg::recording::samples {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

class TwoRecordings : public testing::Test {
protected:
  static constexpr Id float_type = pointer_type + 1, real = buffer + 1;

  // The body is line 2, and the loop line 3. Each work-item stands in the body.
  static Recording with_a_float() {
    Recording recording = sample(4);
    Program& program = recording.program;
    program.files[0].text += "  body;\n  loop;\n";
    program.sites[in_body].place.line = 2;
    program.sites[in_loop].place.line = 3;
    program.regions[buffer].last_checksum = 0;
    program.types.push_back(*builtin_type("float"));
    program.regions.push_back({.name = "x", .type = float_type, .size = 4, .function = 0});
    for (History& history : recording.histories)
      reach(history, in_body);
    return recording;
  }

  void write_floats(float in_a, float in_b, std::size_t work_item = 0) {
    const Event event = {.kind = Kind::write, .id = real, .type = float_type};
    add(a.histories[work_item], event, {in_a});
    add(b.histories[work_item], event, {in_b});
  }

  void write_integers(int in_a, int in_b, std::size_t work_item = 0) {
    write(a.histories[work_item], outer, 0, in_a);
    write(b.histories[work_item], outer, 0, in_b);
  }

  RecordingComparison compare(const Tolerance& tolerance = {}) {
    check_and_index(a);
    check_and_index(b);
    return compare_recordings(a, b, tolerance);
  }

  std::vector<std::pair<Parting::Kind, std::string>> partings(const Tolerance& tolerance = {}) {
    std::vector<std::pair<Parting::Kind, std::string>> found;
    for (const Parting& parting : compare(tolerance).partings)
      found.emplace_back(parting.kind, parting.detail);
    return found;
  }

  std::string listing() {
    std::string text;
    list_partings(a, compare(), 1, [&](const std::string& line) { text += line + "\n"; });
    return text;
  }

  // Why A cannot be compared with a B that CHANGE has made.
  std::string refusal_after(const std::function<void()>& change) {
    b = a;
    change();
    try {
      compare();
      return "";
    } catch (const Error& error) {
      return error.what();
    }
  }

  Recording a = with_a_float(), b = a;
};

TEST_F(TwoRecordings, PartOnceInEachKindUntilAnIntegerDiffers) {
  write_floats(1, 1.0000001F);
  write_floats(2, 2.0000005F);
  write_floats(1, NAN);
  write_floats(1, 2);
  write_integers(3, 4);
  write_integers(5, 6);
  EXPECT_THAT(partings(),
              ElementsAre(Pair(Parting::Kind::last_bits, "x is 1 in A and 1.0000001 in B (1 ULP)"),
                          Pair(Parting::Kind::float_value, "x is 1 in A and nan in B"),
                          Pair(Parting::Kind::exact, "n is 3 in A and 4 in B")));
}

TEST_F(TwoRecordings, TakeAToleranceForFloatsOnly) {
  write_floats(NAN, -NAN);
  write_floats(1, 1.0000002F);
  EXPECT_THAT(partings({.ulp = 1}), testing::SizeIs(1));
  EXPECT_THAT(partings({.ulp = 2}), IsEmpty());
  write_integers(1, 2);
  EXPECT_THAT(partings({.ulp = 2}), ElementsAre(Pair(Parting::Kind::exact, testing::_)));
}

TEST_F(TwoRecordings, PartAtTheStatementThatChoosesTheWay) {
  reach(a.histories[1], in_loop);
  b.histories[1].events.push_back({.kind = Kind::leave, .id = end});
  write(a.histories[2], buffer, 1, 0);
  write(b.histories[2], buffer, 2, 0);
  EXPECT_THAT(
      partings(),
      ElementsAre(Pair(Parting::Kind::exact, "A goes on to line 3, and B returns"),
                  Pair(Parting::Kind::exact, "A writes buffer[1], and B writes buffer[2]")));
  EXPECT_THAT(listing(), HasSubstr("  k.cl:2  body;\n    work-item 5: A goes on"));
}

TEST_F(TwoRecordings, ComparePointersByWhatTheyLeadTo) {
  constexpr std::uint64_t moved = 0x7000;
  b.program.regions[buffer].address = moved;
  const auto point = [&](std::uint64_t in_a, std::uint64_t in_b) {
    const Event event = {.kind = Kind::write, .id = cursor, .type = pointer_type};
    add(a.histories[0], event, {buffer_address + in_a});
    add(b.histories[0], event, {moved + in_b});
  };
  point(4, 4);
  point(400, 400);
  point(4, 8);
  EXPECT_THAT(partings(), ElementsAre(Pair(Parting::Kind::exact,
                                           "cursor is &buffer[1] in A and &buffer[2] in B")));
}

TEST_F(TwoRecordings, IgnoreWhatWasNeverWritten) {
  write_integers(1, 2);
  b.histories[0].is_defined.flip();
  EXPECT_THAT(partings(), IsEmpty());
}

TEST_F(TwoRecordings, FlagAtomicsThatMetOtherValues) {
  atomic(a.histories[0], buffer, 0, 8, 7);
  atomic(b.histories[0], buffer, 0, 10, 9);
  EXPECT_THAT(partings(), IsEmpty());
  EXPECT_THAT(compare().reordered_atomics, ElementsAre(in_body));

  Event &in_a = a.histories[0].events.back(), &in_b = b.histories[0].events.back();
  in_a.is_result_used = in_b.is_result_used = true;
  write_integers(7, 9);
  EXPECT_THAT(partings(), ElementsAre(Pair(Parting::Kind::atomic,
                                           "the old value of buffer[0] is 7 in A and 9 in B")));
}

TEST_F(TwoRecordings, DoNotBlameTheOrderForAnotherAddend) {
  atomic(a.histories[0], buffer, 0, 8, 7);
  atomic(b.histories[0], buffer, 0, 7, 9);
  a.histories[0].events.back().is_sum = b.histories[0].events.back().is_sum = true;
  EXPECT_THAT(partings(), ElementsAre(Pair(Parting::Kind::exact,
                                           "what is added to buffer[0] is 1 in A and -2 in B")));
}

TEST_F(TwoRecordings, SayWhatLiesPastTheSizeLimit) {
  write(a.histories[3], outer, 0, 1);
  b.histories[3].events_left_out = 1;
  EXPECT_THAT(listing(), HasSubstr("the last events of 1 work-item lie past a size limit"));
}

TEST_F(TwoRecordings, ListEachWorkItemUnderItsStatement) {
  for (std::size_t work_item = 0; work_item < 4; ++work_item)
    write_floats(1, 1.0000001F, work_item);
  write_integers(1, 0, 2);
  EXPECT_EQ(listing(), R"(
The first difference in the last bits of a float:
  k.cl:2  body;
    work-item 4: x is 1 in A and 1.0000001 in B (1 ULP)
    and 3 more: 5-7

The first difference in an integer, a pointer or control flow:
  k.cl:2  body;
    work-item 6: n is 1 in A and 0 in B

The runs differ in 4 of 4 work-items: 1 in an integer, a pointer or control flow; 3 only in the last bits of floats.
)");
}

TEST_F(TwoRecordings, WarnOfMacrosThatMayMatter) {
  a.program.files[0].text = b.program.files[0].text += "#ifdef HAVE_cl_khr_fp16\n";
  a.build_options = "-D N=4 -D HAVE_cl_khr_fp16 -D HAVE_cl_khr_icd";
  EXPECT_THAT(compare().warnings, ElementsAre("only A was built with -D HAVE_cl_khr_fp16",
                                              "only A was built with -D N=4"));
}

TEST_F(TwoRecordings, MustBeOfOneRun) {
  EXPECT_EQ(refusal_after([&] { b.program.files[0].name = "/elsewhere/copy.cl"; }), "");
  EXPECT_THAT(refusal_after([&] { b.program.files[0].text += "more;"; }),
              HasSubstr("differ from line 4 on"));
  EXPECT_THAT(refusal_after([&] { b.program.functions[0].name = "j"; }),
              HasSubstr("different kernels, k and j"));
  EXPECT_THAT(refusal_after([&] { b.global = {12}; }), HasSubstr("--global is 8 in A and 12 in B"));
  EXPECT_THAT(refusal_after([&] { b.group_origin = {0}; }),
              HasSubstr("record B with --work-item 4"));
  EXPECT_THAT(refusal_after([&] { b.program.regions[buffer].first_contents[4] = 9; }),
              HasSubstr("different inputs: buffer[1] is 7, not 9"));
}

TEST_F(TwoRecordings, ThatEndDifferentlyPointToTheUnwrittenValue) {
  for (Recording* recording : {&a, &b}) {
    History& history = recording->histories[1];
    write(history, buffer, 1, 0);
    history.is_defined.assign(history.bytes.size(), false);
    Region& memory = recording->program.regions[buffer];
    memory.last_contents = memory.first_contents;
    memory.last_contents[4] = recording == &a ? 1 : 2;
    memory.last_checksum = recording == &a;
    check_and_index(*recording);
  }
  EXPECT_THAT(compare_recordings(a, b, {}).endings,
              ElementsAre(HasSubstr("buffer[1] is 1, not 2"),
                          "  Work-item 5 writes an unwritten value to it at k.cl:2."));
}

} // namespace
} // namespace cldbg::recording::samples
