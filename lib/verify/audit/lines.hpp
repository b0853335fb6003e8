// The lines that an audit stops at, and what it asks there.
#pragma once

#include "lib/harness/ask/inquiry.hpp"
#include "lib/observe/recording/playback.hpp"

#include <functional>

namespace cldbg::audit {

using recording::Id;
using recording::Playback;
using recording::Recording;

// A work-item is about to run something. Moments sort by work-item, and then by time.
struct Moment {
  std::uint32_t work_item = 0;
  std::uint32_t position = 0; // As Playback counts it.
  std::uint32_t barriers = 0; // How many it has passed.
  Id site = 0;
  auto operator<=>(const Moment&) const = default;
};

struct LineVariable {
  Id region = 0;
  // Places among the questions of the line's stop. A variable past the size limit has none.
  std::optional<std::size_t> value_question, target_question;
  // For the target of its first element, should it be shown as an array for the whole group.
  std::optional<std::size_t> first_target_question;
};

// A line on which a statement starts. Line N of a list has stop N of its inquiry.
struct Line {
  Id site = 0;                 // Its first statement.
  std::vector<Moment> moments; // Of all that is on the line, sorted. None if it did not run.
  std::vector<LineVariable> variables; // Those in scope that have a value at some moment.
  bool counts_hits = false;            // Whether the debugger counts all hits of its breakpoint.
  std::size_t least_hits = 0; // It counts up to here in any case, and the line runs as often.
};

// How many bytes are read of what a pointer points to.
constexpr std::size_t target_size = 8;

// The lines that ran, and those that certainly did not.
std::vector<Line> find_lines(const Recording& recording);

// The stop of each line. It notes in LINES what it asks.
std::vector<ask::Stop> make_stops(const Recording& recording, std::vector<Line>& lines);

// The kind of question that asks for the variable's value.
ask::Question::Kind value_kind(const recording::Program& program, Id variable);

// Calls ACTION with the playback at each of MOMENTS, and with that moment's place in the list.
void visit_moments(const Recording& recording, const std::vector<Moment>& moments,
                   const std::function<void(std::size_t, const Playback&)>& action);

// How a statement starts, such as "break".
std::string_view first_word(const recording::Program& program, const recording::Site& site);

// Whether the recording lacks events, so that the debugger may stop at a moment that is not in it.
bool is_cut_short(const Recording& recording);

// Runtimes rename each built-in function with a macro, and so a user's name that equals one.
constexpr std::string_view renaming_prefix = "_cl_";

} // namespace cldbg::audit
