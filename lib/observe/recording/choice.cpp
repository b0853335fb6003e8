#include "lib/observe/recording/choice.hpp"

#include "lib/observe/recording/check.hpp"
#include "lib/observe/recording/listing.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fmt/core.h>

namespace cldbg::recording {
namespace {

const char* sought_value(const Search& search) {
  return search.kind == Search::Kind::nan ? "a NaN" : "an infinity";
}

std::string chosen_id(const Recording& recording) {
  return format_sizes(recording.global_id(recording.chosen));
}

// Chooses the statement that runs once COUNT events have happened. Returns its "FILE:LINE".
std::string choose_statement(Recording& recording, std::size_t count) {
  const std::vector<Event>& events = recording.histories[recording.chosen].events;
  std::vector<std::size_t> frames; // The last "enter" or "reach" of each.
  for (std::size_t at = 0; at < count; ++at)
    if (events[at].kind == Event::Kind::enter)
      frames.push_back(at);
    else if (events[at].kind == Event::Kind::reach)
      frames.back() = at;
    else if (events[at].kind == Event::Kind::leave && frames.size() > 1)
      frames.pop_back();
  const Event& start = events.at(frames.at(frames.size() - 1));
  if (start.kind == Event::Kind::reach)
    recording.chosen_event = frames.back();
  return format_place(recording.program, recording.program.sites[start.id].place);
}

void explain_absence(Recording& recording) {
  recording.reason = fmt::format(
      "warning: the search found work-item {}, but its recording has no such statement. {}",
      chosen_id(recording),
      recording.histories[recording.chosen].events_left_out > 0
          ? "It may lie past the size limit."
          : "The two runs may differ in rounding, or in the order of atomics.");
}

bool writes_to(const Program& program, const Event& event, const Element& element) {
  // The emitter allows a pixel in another function only if the kernel writes just one image.
  if (event.kind == Event::Kind::pixel)
    return program.regions[element.region].size == 0 && event.offset == element.offset &&
           (event.id == element.region ||
            program.regions[event.id].function != program.regions[element.region].function);
  return event.changes_region() && event.id == element.region &&
         event.offset < element.offset + element.size &&
         element.offset < event.offset + event.changed_size();
}

void stop_history(History& history, std::size_t count) {
  if (count < history.events.size()) {
    history.bytes.resize(history.events[count].data);
    history.is_defined.resize(history.bytes.size());
    history.events.resize(count);
  }
  std::erase_if(history.held, [&](const HeldCondition& held) { return held.events > count; });
  history.events_left_out = 0;
  history.is_stopped = true;
}

std::size_t barriers_before(const History& history, std::size_t count) {
  return std::count_if(history.events.begin(),
                       history.events.begin() + static_cast<std::ptrdiff_t>(count),
                       [](const Event& event) { return event.kind == Event::Kind::barrier; });
}

bool has_gap(const History& history) {
  return std::ranges::count(history.events, Event::Kind::gap, &Event::kind) > 0;
}

// Nothing unless the event is an access that the checks have reported, in whichever work-item.
std::optional<std::size_t> fault_at(const Event& event, const std::vector<FoundFault>& faults) {
  for (std::size_t at = 0; event.is_invalid() && at < faults.size(); ++at)
    if (faults[at].is_access && faults[at].line == event.offset &&
        faults[at].writes == (event.kind == Event::Kind::invalid_write))
      return at;
  return std::nullopt;
}

} // namespace

std::string describe_fault(const FoundFault& fault) {
  return fmt::format("work-item {}, at {}:{}, {}", format_sizes(fault.work_item),
                     std::filesystem::path(fault.file).filename().string(), fault.line, fault.deed);
}

std::string describe_no_match(const Search& search) {
  if (search.kind == Search::Kind::fault)
    return "no work-item has an invalid access, an endless loop or a divergent barrier";
  if (search.breakpoints.size() > 1)
    return "no work-item stops at any of the breakpoints";
  if (!search.breakpoints.empty()) {
    const std::string& condition = search.breakpoints[0].condition;
    return "no work-item comes to the breakpoint" +
           (condition.empty() ? "" : " while '" + condition + "' holds");
  }
  if (search.kind == Search::Kind::condition)
    return "'" + search.text + "' holds in no work-item";
  if (search.kind == Search::Kind::write)
    return "no work-item writes " + search.text;
  return std::string("no work-item makes ") + sought_value(search);
}

std::optional<std::string> find_sought_value(const Search& search, const ElementType& type,
                                             std::string_view bytes) {
  const int sought = search.kind == Search::Kind::nan ? FP_NAN : FP_INFINITE;
  for (std::size_t index = 0; index < bytes.size() / type.size; ++index)
    for (const Leaf& leaf : type.leaves)
      if (is_floating(leaf.scalar) &&
          std::fpclassify(load_number(leaf.scalar, &bytes[index * type.size + leaf.offset])) ==
              sought)
        return fmt::format("[{}]{}", index, leaf.path);
  return std::nullopt;
}

void choose_match(Recording& recording, const Search& search, const SearchResult& finding,
                  const Matches& matches) {
  auto first = matches.end();
  for (auto match = matches.begin(); match != matches.end(); ++match)
    if ((match->first == Point::Kind::constant_match) == finding.is_constant &&
        (first == matches.end() || match->second < first->second))
      first = match;
  if (first == matches.end())
    return explain_absence(recording);

  const std::string id = chosen_id(recording), place = choose_statement(recording, first->second);
  if (!search.breakpoints.empty())
    recording.reason = fmt::format("Work-item {} comes to the breakpoint at {}.", id, place);
  else if (search.kind == Search::Kind::condition)
    recording.reason =
        fmt::format("In work-item {}, '{}' first holds {} {}.", id, search.text,
                    first->first == Point::Kind::late_match ? "after" : "before", place);
  else if (finding.is_constant)
    recording.reason = fmt::format("No work-item computes {}. Work-item {} first takes one from a "
                                   "constant or an integer's bits at {}.",
                                   sought_value(search), id, place);
  else
    recording.reason =
        fmt::format("Work-item {} first makes {} at {}.", id, sought_value(search), place);
  const auto events = recording.histories[recording.chosen].events.begin();
  if (std::any_of(events, events + static_cast<std::ptrdiff_t>(first->second),
                  [](const Event& it) { return it.kind == Event::Kind::invalid_read; }))
    recording.reason += " That may come from the 0 that it got for an invalid read.";
  if (finding.work_items > 1)
    recording.reason += fmt::format(" It is the lowest of {} such work-items.", finding.work_items);
}

void choose_last_write(Recording& recording, const Search& search, const SearchResult& finding,
                       const Element& element) {
  struct Write {
    std::size_t phase, work_item, event;
  };
  std::optional<Write> last;
  for (std::size_t work_item = 0; work_item < recording.histories.size(); ++work_item) {
    const std::vector<Event>& events = recording.histories[work_item].events;
    std::size_t phase = 0;
    for (std::size_t at = 0; at < events.size(); ++at) {
      phase += events[at].kind == Event::Kind::barrier;
      if (writes_to(recording.program, events[at], element) &&
          (!last || phase > last->phase || work_item == last->work_item))
        last = {phase, work_item, at};
    }
  }
  if (!last)
    return explain_absence(recording);

  recording.chosen = last->work_item;
  recording.reason = fmt::format("Work-item {} last writes {} at {}.", chosen_id(recording),
                                 search.text, choose_statement(recording, last->event));
  if (finding.work_items > 1)
    recording.reason +=
        fmt::format(" It is one of {} work-items that write it.", finding.work_items);
}

std::size_t choose_fault(Recording& recording, const std::vector<FoundFault>& faults) {
  std::size_t chosen = 0;
  std::optional<std::size_t> first_phase;
  for (std::size_t work_item = 0; work_item < recording.histories.size(); ++work_item) {
    History& history = recording.histories[work_item];
    const auto access = std::ranges::find_if(
        history.events, [&](const Event& event) { return fault_at(event, faults).has_value(); });
    if (access == history.events.end())
      continue;
    const std::size_t count = access - history.events.begin() + 1;
    if (const std::size_t phase = barriers_before(history, count);
        !first_phase || phase < *first_phase) {
      first_phase = phase;
      chosen = fault_at(*access, faults).value();
      recording.chosen = work_item;
    }
    stop_history(history, count);
  }
  end_with_first_stop(recording);

  FoundFault fault = faults[chosen];
  if (const Sizes id = recording.global_id(recording.chosen); id != fault.work_item)
    fault = {id, fault.file, fault.line, "makes an invalid access"};
  recording.reason = "W" + describe_fault(fault).substr(1) + ".";
  if (const History& history = recording.histories[recording.chosen];
      history.is_stopped && history.events_left_out == 0)
    choose_statement(recording, history.events.size());
  else
    recording.reason += " Its recording does not get there.";
  return chosen;
}

void end_with_first_stop(Recording& recording) {
  std::size_t last_phase = SIZE_MAX;
  for (const History& history : recording.histories)
    if (history.is_stopped && history.events_left_out == 0 && !has_gap(history))
      last_phase = std::min(last_phase, barriers_before(history, history.events.size()));
  for (History& history : recording.histories)
    for (std::size_t at = 0, phase = 0; at < history.events.size(); ++at)
      if (history.events[at].kind == Event::Kind::barrier && phase++ == last_phase)
        stop_history(history, at);
  check_and_index(recording);
}

} // namespace cldbg::recording
