#include "lib/debug/replay/cursor.hpp"

#include <algorithm>
#include <numeric>

namespace cldbg::replay {
namespace {

bool overlap(Span one, Span other) {
  return one.start - other.start < other.size || other.start - one.start < one.size;
}

} // namespace

Cursor::Cursor(const Timeline& timeline)
    : timeline_(timeline), moment_{timeline.recording().chosen}, chosen_(moment_.work_item) {}

std::size_t Cursor::outermost_work_item(Direction direction) const {
  if (chosen_)
    return *chosen_;
  const auto& histories = timeline_.recording().histories;
  const bool is_last = direction == Direction::forwards;
  std::size_t work_item = is_last ? histories.size() - 1 : 0;
  while (histories[work_item].events.empty())
    work_item += is_last ? -1 : 1;
  return work_item;
}

// Goes to the next footprint. Private variables lie at the same address in all work-items, and a
// watchpoint means those of one.
std::optional<Halt> Cursor::move(Direction direction, const Traps& traps, bool owns_variables) {
  const std::vector<Footprint>& footprints = timeline_.track(moment_.work_item).footprints;
  const Id earlier = direction == Direction::forwards ? moment_.footprint++ : --moment_.footprint;
  if (traps.watched.empty())
    return std::nullopt;
  const auto& events = timeline_.recording().histories[moment_.work_item].events;
  for (Id at = footprints[earlier + 1].events; at-- > footprints[earlier].events;) {
    const recording::Event& event = events[at];
    if (!event.changes_region() ||
        (!owns_variables && timeline_.program().regions[event.id].is_private()))
      continue;
    const Span written = {timeline_.skeleton().regions[event.id] + event.offset,
                          event.changed_size()};
    for (const Span watched : traps.watched)
      if (overlap(written, watched))
        return Halt{Halt::Cause::write, watched, at};
  }
  return std::nullopt;
}

Halt Cursor::stop_at_end(std::size_t work_item, Direction direction) {
  const Track& track = timeline_.track(work_item);
  moment_ = {work_item,
             direction == Direction::forwards ? track.last_statement : track.first_statement};
  return {Halt::Cause::end_of_history};
}

Halt Cursor::step(Direction direction, const Traps& traps) {
  const Track& track = timeline_.track(moment_.work_item);
  const bool is_forwards = direction == Direction::forwards;
  if (is_forwards ? moment_.footprint + 1 == track.footprints.size()
                  : moment_.footprint <= track.first_statement)
    return stop_at_end(moment_.work_item, direction);
  std::optional<Halt> write = move(direction, traps, true);
  // A step back would end at a function's entry, where its parameters cannot be shown.
  if (!is_forwards && !write && timeline_.is_entry(timeline_.footprint(moment_)))
    write = move(direction, traps, true);
  return write.value_or(Halt{});
}

// gdb passes over a call or a prologue, and carries out "finish" and "until", by running to a
// breakpoint of its own. Those are known by their places, where a user has none.
bool Cursor::is_part_of_step(Direction direction, const Traps& traps) const {
  const Skeleton& skeleton = timeline_.skeleton();
  const Footprint& now = timeline_.footprint(moment_);
  if (direction == Direction::forwards && now.call != none && timeline_.is_entry(now))
    return true;
  if (traps.breakpoints.contains(skeleton.launcher.entry + 1))
    return true;
  const std::vector<Footprint>& footprints = timeline_.track(moment_.work_item).footprints;
  for (const Footprint* frame = &now; frame->call != none; frame = &footprints[frame->call])
    if (traps.breakpoints.contains(timeline_.function(*frame).entry) ||
        traps.breakpoints.contains(footprints[frame->call].return_address()))
      return true;
  return false;
}

bool Cursor::watches_shared_memory(const Traps& traps) const {
  const auto& regions = timeline_.program().regions;
  for (const Span watched : traps.watched)
    for (Id id = 0; id < regions.size(); ++id)
      if (!regions[id].is_private() && regions[id].size > 0 &&
          overlap(watched, {timeline_.skeleton().regions[id], regions[id].size}))
        return true;
  return false;
}

// The work-items in the order in which a run forwards searches each phase. That is the order of
// their ids, but the chosen one comes first in the direction in which it was last left.
std::vector<std::size_t> Cursor::search_order() const {
  std::vector<std::size_t> order(timeline_.recording().histories.size());
  std::iota(order.begin(), order.end(), 0);
  if (chosen_) {
    std::erase(order, *chosen_);
    order.insert(search_direction_ == Direction::forwards ? order.begin() : order.end(), *chosen_);
  }
  return order;
}

// The stretch after or before this one, with the phases one after the other.
std::optional<Cursor::Stretch> Cursor::next_stretch(Stretch stretch, Direction direction) const {
  const std::size_t last_turn = timeline_.recording().histories.size() - 1;
  if (direction == Direction::forwards) {
    if (stretch.turn < last_turn)
      return Stretch{stretch.phase, stretch.turn + 1};
    if (stretch.phase + 1 < timeline_.phase_count())
      return Stretch{stretch.phase + 1, 0};
  } else {
    if (stretch.turn > 0)
      return Stretch{stretch.phase, stretch.turn - 1};
    if (stretch.phase > 0)
      return Stretch{stretch.phase - 1, last_turn};
  }
  return std::nullopt;
}

Halt Cursor::run(Direction direction, const Traps& traps) {
  const Moment origin = moment_;
  const bool is_forwards = direction == Direction::forwards;
  const std::optional<std::size_t> followed =
      is_part_of_step(direction, traps) ? origin.work_item : chosen_;
  const bool searches_all = watches_shared_memory(traps);
  if (origin.work_item == chosen_)
    search_direction_ = direction;

  const std::vector<std::size_t> order = search_order();
  const std::size_t own_turn = std::ranges::find(order, origin.work_item) - order.begin();
  const Stretch first = {timeline_.phase(origin), own_turn};
  for (std::optional stretch = first; stretch; stretch = next_stretch(*stretch, direction)) {
    const std::size_t phase = stretch->phase, work_item = order[stretch->turn];
    const bool is_followed = followed.value_or(work_item) == work_item;
    if (!is_followed && !searches_all && work_item != origin.work_item)
      continue;
    const Track& track = timeline_.track(work_item);
    if (track.footprints.empty() || phase >= track.phase_count())
      continue;
    const Id start = track.phase_starts[phase], last = track.phase_starts[phase + 1] - 1;
    if (stretch != first)
      moment_ = {work_item, is_forwards ? start : last};
    while (true) {
      // Going forwards, gdb first steps off a breakpoint. Going backwards, it leaves that to us.
      if (is_followed && (is_forwards || moment_ != origin) &&
          traps.breakpoints.contains(track.footprints[moment_.footprint].pc()))
        return {Halt::Cause::breakpoint};
      if (moment_.footprint == (is_forwards ? last : start))
        break;
      if (const auto write = move(direction, traps, work_item == origin.work_item))
        return *write;
    }
  }
  return stop_at_end(followed.value_or(outermost_work_item(direction)), direction);
}

} // namespace cldbg::replay
