#include "lib/debug/replay/queries.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/records.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/observe/recording/breakpoints.hpp"
#include "lib/observe/recording/listing.hpp"
#include "lib/observe/recording/value_text.hpp"
#include "lib/opencl/launch/launch.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::replay {
namespace {

using recording::Event;

constexpr std::uint64_t most_states = std::uint64_t{1} << 24;

std::string remark(const std::string& text) {
  return format_record({"remark", printable(text)});
}

std::string id_of(const Target& target, std::size_t work_item) {
  return format_sizes(target.timeline.recording().global_id(work_item));
}

std::string describe_recording(const Target& target) {
  const recording::Recording& recording = target.timeline.recording();
  const Skeleton& skeleton = target.timeline.skeleton();
  std::string answer = format_record({"skeleton", skeleton.file});
  for (std::size_t file = 0; file < skeleton.sources.names.size(); ++file)
    answer +=
        format_record({"source", skeleton.sources.names[file], skeleton.sources.copies[file]});
  answer += format_record({"launch", format_sizes(recording.global), format_sizes(recording.local),
                           format_sizes(recording.offset), format_sizes(recording.group_origin),
                           format_sizes(recording.group_size)});
  answer += format_record({"chosen", std::to_string(recording.chosen)});
  answer += format_record({"number", std::to_string(recording.launch_number)});
  answer += format_record({"definitions", recording.program.definitions});
  for (Id id = 0; id < skeleton.regions.size(); ++id) {
    const recording::Region& region = recording.program.regions[id];
    const std::string function =
        region.function == none ? "" : recording.program.functions[region.function].name;
    answer += format_record({"region", printable(region.name), printable(function),
                             std::to_string(skeleton.regions[id]), std::to_string(region.size)});
  }
  recording::summarize(recording, [&](const std::string& line) { answer += remark(line); });
  return answer;
}

// Whether the size limit or a fault has left out events of this work-item that may lie in the
// cursor's phase.
bool is_cut_short(const Target& target, std::size_t work_item) {
  const Timeline& timeline = target.timeline;
  const recording::History& history = timeline.recording().histories[work_item];
  return (history.events_left_out > 0 || history.is_stopped) &&
         timeline.track(work_item).phase_count() <= timeline.phase(target.cursor.moment()) + 1;
}

// What the search for the halt's write could not see.
std::string describe_unseen_writes(const Target& target, const Event& event) {
  const Timeline& timeline = target.timeline;
  const recording::Region& region = timeline.program().regions[event.id];
  if (region.is_private())
    return "";
  std::string answer;
  if (const auto incomplete = timeline.recording().first_incomplete_phase;
      incomplete && *incomplete <= std::max(timeline.phase(target.origin),
                                            timeline.phase(target.cursor.moment())))
    answer += remark("The size limit has left out events, and those may write there too.");
  if (!region.changed_by_others.empty()) {
    const auto first = region.changed_by_others.begin() + static_cast<std::ptrdiff_t>(event.offset);
    if (std::any_of(first, first + event.changed_size(), std::identity()))
      answer += remark("Another work-group writes there too.");
  }
  return answer;
}

// How many other work-items write to the same bytes in the phase of the halt's write.
std::size_t count_other_writers(const Target& target) {
  const recording::Recording& recording = target.timeline.recording();
  const Moment here = target.cursor.moment();
  const Event& own = recording.histories[here.work_item].events[target.halt.event];
  if (recording.program.regions[own.id].is_private())
    return 0;
  std::set<std::size_t> writers;
  const auto& changes = recording.shared_changes[target.timeline.phase(here)];
  const auto own_change = std::ranges::find_if(changes, [&](const recording::EventPlace& it) {
    return it.work_item == here.work_item && it.event == target.halt.event;
  });
  const auto is_ordered = [&](std::size_t work_item, std::uint32_t sub_phase) {
    return own_change != changes.end() && sub_phase != own_change->sub_phase &&
           recording.histories[work_item].sub_group ==
               recording.histories[here.work_item].sub_group;
  };
  for (const auto [work_item, at, sub_phase] : changes)
    if (const Event& other = recording.histories[work_item].events[at];
        work_item != here.work_item && other.id == own.id && !is_ordered(work_item, sub_phase) &&
        other.offset < own.offset + own.changed_size() &&
        own.offset < other.offset + other.changed_size())
      writers.insert(work_item);
  return writers.size();
}

recording::Playback playback_at(const Target& target, Id event) {
  recording::Playback playback(target.timeline.recording(), target.cursor.moment().work_item);
  while (playback.position() <= event)
    playback.next();
  return playback;
}

std::string describe_hidden_result(const Target& target) {
  const Timeline& timeline = target.timeline;
  const Event* result = timeline.result(target.cursor.moment());
  const Id function = result ? timeline.program().sites[result->id].function : none;
  if (!result || !timeline.skeleton().functions[function].hides_result)
    return "";
  const auto playback = playback_at(target, timeline.footprint(target.cursor.moment()).events - 1);
  return remark(
      fmt::format("{} has returned {}.", timeline.program().functions[function].name,
                  format_value(playback, result->type, data_of(playback.history(), *result))));
}

std::string describe_write(const Target& target) {
  const Timeline& timeline = target.timeline;
  const Moment here = target.cursor.moment();
  const recording::Playback playback = playback_at(target, target.halt.event);
  const Event& event = playback.event();
  const Value written = data_of(playback.history(), event).part(0, event.changed_size());
  const recording::Place& place = timeline.program().sites[playback.frames().back().site].place;
  const std::filesystem::path file = timeline.skeleton().sources.names[place.file];
  const std::string writer = event.kind == Event::Kind::async_copy
                                 ? "The group's async copy"
                                 : "Work-item " + id_of(target, here.work_item);
  std::string answer = remark(fmt::format("{} writes {} = {}{} at {}:{}.", writer,
                                          format_target(timeline.program(), event),
                                          format_value(playback, event.type, written),
                                          event.kind == Event::Kind::atomic ? " atomically" : "",
                                          file.filename().string(), place.line));
  if (const std::size_t others = count_other_writers(target))
    answer += remark(fmt::format("{} other work-item{} there between the same two barriers, so "
                                 "none of them is known to be the last.",
                                 others, others == 1 ? " writes" : "s write"));
  else if (target.origin.work_item != here.work_item &&
           timeline.recording().histories[here.work_item].sub_group == none &&
           timeline.phase(target.origin) == timeline.phase(here))
    answer += remark(fmt::format("No barrier lies between this write and your place in work-item "
                                 "{}, so either may have come first.",
                                 id_of(target, target.origin.work_item)));
  return answer + describe_unseen_writes(target, event);
}

std::string describe_halt(const Target& target) {
  if (target.halt.cause == Halt::Cause::write)
    return format_record({"write"}) + describe_write(target);
  const Moment here = target.cursor.moment();
  if (target.halt.cause == Halt::Cause::opening)
    return format_record({"opening"});
  if (target.halt.cause != Halt::Cause::end_of_history)
    return describe_hidden_result(target);
  if (here.footprint != target.timeline.track(here.work_item).last_statement)
    return format_record({"start"});
  const recording::History& history = target.timeline.recording().histories[here.work_item];
  const std::uint64_t left_out = history.events_left_out;
  if (left_out == 0 && history.is_stopped)
    return format_record({"cut"}) + remark("The recording ends here, because of a fault.");
  if (left_out == 0)
    return format_record({"finished"});
  return format_record({"cut"}) +
         remark(fmt::format("The recording ends here: its size limit left out this work-item's "
                            "last {} events.",
                            left_out));
}

std::string choose(Target& target, const std::string& id) {
  if (id == "any") {
    target.cursor.choose(std::nullopt);
    return "";
  }
  const recording::Recording& recording = target.timeline.recording();
  const auto work_item = recording.find_work_item(parse_sizes(id, 0, "the work-item"));
  if (!work_item)
    throw Error(fmt::format("work-item {} is not in the recorded group, which has {} to {}", id,
                            id_of(target, 0), id_of(target, recording.histories.size() - 1)));
  if (recording.histories[*work_item].events.empty())
    throw Error(fmt::format("the size limit left out all events of work-item {}", id));
  target.cursor.choose(work_item);
  return format_record({"chosen", std::to_string(*work_item)});
}

std::string follow(Target& target) {
  const Timeline& timeline = target.timeline;
  const Moment here = target.cursor.moment();
  const std::size_t chosen = target.cursor.chosen().value();
  target.goal = timeline.nearest_visit(here, chosen);
  const std::string name = "Work-item " + id_of(target, chosen);
  if (!target.goal) {
    const Track& track = timeline.track(chosen);
    const Id start = track.phase_starts[std::min(timeline.phase(here), track.phase_count() - 1)];
    target.goal = {chosen, std::max(start, track.first_statement)};
    const recording::History& history = timeline.recording().histories[chosen];
    const bool is_whole = history.events_left_out == 0 && !history.is_stopped;
    return remark(
        fmt::format("{} {} that statement, so it stands at its last barrier, or at its start.",
                    name, is_whole ? "never comes to" : "has no recorded visit to"));
  }
  if (target.goal != timeline.counterpart(here, chosen))
    return remark(name + " has no visit to that statement that matches this one, so it stands at "
                         "another.");
  return "";
}

std::string view(Target& target, const std::vector<std::string>& words) {
  target.viewed.reset();
  if (words.size() == 1)
    return "";
  const std::size_t work_item = std::stoull(words[1]);
  if (work_item >= target.timeline.recording().histories.size())
    return "";
  target.viewed = target.timeline.counterpart(target.cursor.moment(), work_item);
  if (target.viewed)
    return format_record({"viewed"});
  return is_cut_short(target, work_item) ? format_record({"cut"}) : "";
}

std::string states(Target& target, Address address, std::uint64_t size) {
  constexpr std::array causes = {"", "unwritten", "racing", "not recorded"}; // By ByteState.
  const Moment moment = target.viewed.value_or(target.cursor.moment());
  size = std::min(size, most_states);
  const Value read = target.memory.read(moment, address, size);
  const Value recorded = target.memory.read(moment, address, size, Memory::Padding::as_recorded);
  // Only padding is defined for gdb where it is not in the recording.
  const auto state_at = [&](std::size_t at) {
    return std::pair(recorded.states[at], read.states[at] != recorded.states[at]);
  };
  std::string answer;
  for (std::size_t start = 0, end = 0; start < read.states.size(); start = end) {
    while (end < read.states.size() && state_at(end) == state_at(start))
      ++end;
    const auto [state, is_padding] = state_at(start);
    answer += format_record({"bytes", std::to_string(end - start), causes[static_cast<int>(state)],
                             is_padding ? "padding" : "value"});
  }
  return answer;
}

std::string locate(const Target& target, const std::string& place) {
  const Timeline& timeline = target.timeline;
  const recording::Linespec linespec =
      linespec_in(timeline.recording().program, timeline.recording().kernel, place);
  for (Id file = 0; file < timeline.program().files.size(); ++file)
    if (linespec.names_file(timeline.program().files[file].name))
      return format_record({"file", timeline.skeleton().sources.names[file]});
  return format_record({"file", linespec.file});
}

std::string device_answer(const Target& target, const std::string& text) {
  const Moment here = target.cursor.moment();
  const Footprint& now = target.timeline.footprint(here);
  const recording::History& history = target.timeline.recording().histories[here.work_item];
  // The device tests a condition just after it has come to the site, and notes only "true".
  if (now.offset != 0 || (history.events_left_out > 0 && now.events == history.events.size()))
    return "";
  const auto& conditions = target.timeline.program().conditions;
  const auto tested = std::ranges::find_if(
      conditions, [&](const auto& it) { return it.site == now.site && it.text == text; });
  if (tested == conditions.end())
    return "";
  const auto number = static_cast<Id>(tested - conditions.begin());
  auto held =
      std::ranges::lower_bound(history.held, now.events, {}, &recording::HeldCondition::events);
  for (; held != history.held.end() && held->events == now.events; ++held)
    if (held->condition == number)
      return format_record({"true"});
  return format_record({"false"});
}

} // namespace

std::string answer_query(Target& target, const std::vector<std::string>& words) {
  const std::string& query = words[0];
  if (query == "open")
    return describe_recording(target);
  if (query == "where") {
    const Moment here = target.viewed.value_or(target.cursor.moment());
    return format_record({"row", std::to_string(here.work_item)}) +
           format_record({"events", std::to_string(target.timeline.footprint(here).events)});
  }
  if (query == "halt")
    return describe_halt(target);
  if (query == "choose")
    return choose(target, words.at(1));
  if (query == "follow")
    return follow(target);
  if (query == "line-above") {
    const auto above = target.timeline.last_line_above(target.cursor.moment());
    return above ? format_record({"pc", std::to_string(target.timeline.footprint(*above).pc())})
                 : "";
  }
  if (query == "view")
    return view(target, words);
  if (query == "locate")
    return locate(target, words.at(1));
  if (query == "holds")
    return device_answer(target, words.at(1));
  if (query == "states")
    return states(target, std::stoull(words.at(1)), std::stoull(words.at(2)));
  if (query == "every-write")
    target.stops_at_every_write = words.at(1) == "1";
  else if (query == "stop-at-opening")
    target.stops_at_opening = true;
  else
    throw Error("there is no query '" + query + "'");
  return "";
}

} // namespace cldbg::replay
