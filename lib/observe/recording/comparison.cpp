#include "lib/observe/recording/comparison.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/observe/recording/endings.hpp"
#include "lib/observe/recording/layout.hpp"
#include "lib/observe/recording/suspects.hpp"
#include "lib/observe/recording/value_difference.hpp"
#include "lib/observe/recording/value_text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::recording {
namespace {

// Where a private variable lies, and which sub-group a work-item is in, is the runtime's choice. An
// invalid access is marked only in a run with checks. After a gap, the two are no longer in step.
bool next_action(Playback& playback) {
  while (playback.next())
    if (const Event& event = playback.event(); event.kind != Event::Kind::address &&
                                               event.kind != Event::Kind::sub_group_barrier &&
                                               !event.is_invalid())
      return event.kind != Event::Kind::gap;
  return false;
}

// It has no further action, and has not come to its kernel's end.
bool ends_early(const Playback& playback) {
  const History& history = playback.history();
  return history.events_left_out > 0 || history.is_stopped ||
         (playback.position() > 0 && playback.event().kind == Event::Kind::gap);
}

std::string written_place(const Program& program, const Event& event) {
  return event.type == none ? "nothing" : format_target(program, event);
}

// FILE needs no mention. OTHER_LINE is that of the other recording's event: on one line, only the
// text tells them apart.
std::string describe_action(const Playback& playback, const std::string& file, Id other_line) {
  const Program& program = playback.recording().program;
  const Event& event = playback.event();
  if (!event.has_site())
    return "writes " + written_place(program, event);
  if (event.kind == Event::Kind::leave)
    return "returns";
  const Place& place = program.sites[event.id].place;
  std::string where = file_name(program, place.file) == file ? fmt::format("line {}", place.line)
                                                             : format_place(program, place);
  if (place.line == other_line && place.offset < program.text.size()) {
    const std::string_view rest = std::string_view(program.text).substr(place.offset);
    where += " (" + excerpt(rest.substr(0, rest.find_first_of(";\n"))) + ")";
  }
  if (event.kind == Event::Kind::barrier)
    return "waits at the barrier in " + where;
  return (event.kind == Event::Kind::reach ? "goes on to " : "makes the call in ") + where;
}

Id line_of(const Playback& playback) {
  const Event& event = playback.event();
  return event.has_site() ? playback.recording().program.sites[event.id].place.line : none;
}

std::string_view old_value(const Playback& playback) {
  const Event& event = playback.event();
  return std::string_view(playback.history().bytes)
      .substr(event.data + event.changed_size(), event.changed_size());
}

// What an atomic sum has added, as a signed number. Sums have 32 or 64 bits.
std::int64_t addend(const Playback& playback) {
  const char* now = &playback.history().bytes[playback.event().data];
  const std::string_view old = old_value(playback);
  if (old.size() == sizeof(std::int64_t))
    return static_cast<std::int64_t>(load<std::uint64_t>(now) - load<std::uint64_t>(old.data()));
  if (old.size() == sizeof(std::int32_t))
    return static_cast<std::int32_t>(load<std::uint32_t>(now) - load<std::uint32_t>(old.data()));
  return 0;
}

class WorkItemComparer {
public:
  WorkItemComparer(const Recording& a, const Recording& b, std::size_t work_item,
                   const Correspondence& pairs, const Tolerance& tolerance,
                   const Suspects& suspects, RecordingComparison& result)
      : program_(a.program), a_(a, work_item), b_(b, work_item), work_item_(work_item),
        pairs_(pairs), tolerance_(tolerance), suspects_(suspects), result_(result) {}

  void compare() {
    while (!last_kind_ || *last_kind_ < Parting::Kind::exact) {
      const bool has_a = next_action(a_), has_b = next_action(b_);
      if (!has_a || !has_b) { // A whole history ends with its kernel's return.
        result_.cut_short += (!has_a && ends_early(a_)) || (!has_b && ends_early(b_));
        return;
      }
      if (statements_.empty() || do_the_same())
        follow(a_.event());
      else
        part_in_control_flow();
    }
  }

private:
  void part(Parting::Kind kind, const std::string& detail) {
    if (program_.sites[statements_.back()].kind == Site::Kind::function_start &&
        a_.event().changes_region())
      throw Error("they have different inputs: " + detail);
    if (last_kind_ && kind <= *last_kind_)
      return;
    last_kind_ = kind;
    const bool is_unexplained = kind == Parting::Kind::float_value || kind == Parting::Kind::exact;
    result_.partings.push_back(
        {kind, work_item_, phase_, a_.position(), statements_.back(), detail,
         is_unexplained ? suspects_.in(a_, work_item_, phase_, statements_.back()) : ""});
  }

  bool do_the_same() const {
    const Event &one = a_.event(), &other = b_.event();
    if (one.kind != other.kind && !(one.is_atomic() && other.is_atomic()))
      return false;
    if (one.has_site())
      return pairs_.is_same_site(one.id, other.id);
    if (one.id == none || other.id == none) // Addresses out of all bounds cannot be compared.
      return one.id == other.id;
    return pairs_.is_same_region(one.id, other.id) && one.offset == other.offset;
  }

  void part_in_control_flow() {
    const std::string file = file_name(program_, program_.sites[statements_.back()].place.file);
    part(Parting::Kind::exact, fmt::format("A {}, and B {}", describe_action(a_, file, line_of(b_)),
                                           describe_action(b_, file, line_of(a_))));
  }

  void follow(const Event& event) {
    if (event.kind == Event::Kind::enter) // Its parameters belong to the statement that calls it.
      statements_.push_back(statements_.empty() ? event.id : statements_.back());
    else if (event.kind == Event::Kind::reach)
      statements_.back() = event.id;
    else if (event.is_atomic() && old_value(a_) != old_value(b_))
      compare_reordered_atomics();
    else if (const auto difference = find_difference(a_, b_, pairs_, tolerance_))
      part(event.is_result_used && event.kind == Event::Kind::write ? Parting::Kind::atomic
                                                                    : difference->kind,
           describe(*difference));
    phase_ += event.kind == Event::Kind::barrier;
    if (event.kind == Event::Kind::leave)
      statements_.pop_back();
  }

  void compare_reordered_atomics() {
    const Event& event = a_.event();
    const auto old_text = [](const Playback& playback) {
      const Event& own = playback.event();
      return format_value(
          playback, own.type,
          data_of(playback.history(), own).part(own.changed_size(), own.changed_size()));
    };
    if (event.is_sum && b_.event().is_sum && addend(a_) != addend(b_))
      part(Parting::Kind::exact,
           fmt::format("what is added to {} is {} in A and {} in B", format_target(program_, event),
                       addend(a_), addend(b_)));
    else if (event.is_result_used)
      part(Parting::Kind::atomic,
           fmt::format("the old value of {} is {} in A and {} in B", format_target(program_, event),
                       old_text(a_), old_text(b_)));
    else
      result_.reordered_atomics.insert(statements_.back());
  }

  std::string name_of_value(const ValueDifference& difference) const {
    Event event = a_.event();
    if (event.kind == Event::Kind::leave)
      return program_.functions[program_.sites[event.id].function].name + "()" + difference.path;
    if (event.kind != Event::Kind::pixel) {
      const std::size_t size = program_.types[event.type].size;
      event = {.kind = Event::Kind::write,
               .id = event.id,
               .type = event.type,
               .size = static_cast<std::uint32_t>(size),
               .offset = event.offset + difference.index * size};
    }
    std::string name = format_target(program_, event);
    if (name.starts_with('*') && !difference.path.empty())
      name = "(" + name + ")";
    const Site& site = program_.sites[a_.frames().back().site];
    if (site.kind == Site::Kind::function_start && statements_.size() > 1)
      name.insert(0, program_.functions[site.function].name + "'s parameter ");
    return name + difference.path;
  }

  std::string describe(const ValueDifference& difference) const {
    return fmt::format("{} is {} in A and {} in B{}", name_of_value(difference), difference.in_a,
                       difference.in_b,
                       difference.ulp ? fmt::format(" ({} ULP)", *difference.ulp) : "");
  }

  const Program& program_; // A's.
  Playback a_, b_;
  std::size_t work_item_;
  const Correspondence& pairs_;
  const Tolerance& tolerance_;
  const Suspects& suspects_;
  RecordingComparison& result_;
  std::vector<Id> statements_; // The one that runs in each frame.
  std::size_t phase_ = 0;
  std::optional<Parting::Kind> last_kind_;
};

} // namespace

RecordingComparison compare_recordings(const Recording& a, const Recording& b,
                                       const Tolerance& tolerance) {
  const Correspondence pairs(a, b, tolerance);
  RecordingComparison result = {.warnings = pairs.warnings};
  for (const auto& [name, recording] : {std::pair{"A", &a}, {"B", &b}})
    for (const OutputChange& change : recording->output_changes)
      result.warnings.push_back(fmt::format("in {}, {}", name, describe_change(change)));
  const Suspects suspects(a);
  for (std::size_t work_item = 0; work_item < a.histories.size(); ++work_item)
    WorkItemComparer(a, b, work_item, pairs, tolerance, suspects, result).compare();
  if (result.partings.empty())
    compare_endings(a, b, pairs, tolerance, result);
  return result;
}

} // namespace cldbg::recording
