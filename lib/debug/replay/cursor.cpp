#include "lib/debug/replay/cursor.hpp"

#include <algorithm>

namespace cldbg::replay {
namespace {

bool overlap(Span one, Span other) {
  return one.start - other.start < other.size || other.start - one.start < one.size;
}

} // namespace

Cursor::Cursor(const Timeline& timeline)
    : timeline_(timeline), point_{timeline.recording().chosen}, chosen_(point_.work_item) {}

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

// Goes to the next moment. Private variables lie at the same address in all work-items, and a
// watchpoint means those of one.
std::optional<Halt> Cursor::move(Direction direction, const Traps& traps, bool owns_variables) {
  const std::vector<Moment>& moments = timeline_.track(point_.work_item).moments;
  const Id earlier = direction == Direction::forwards ? point_.moment++ : --point_.moment;
  if (traps.watched.empty())
    return std::nullopt;
  const auto& events = timeline_.recording().histories[point_.work_item].events;
  for (Id at = moments[earlier + 1].events; at-- > moments[earlier].events;) {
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
  point_ = {work_item,
            direction == Direction::forwards ? track.last_statement : track.first_statement};
  return {Halt::Cause::end_of_history};
}

Halt Cursor::step(Direction direction, const Traps& traps) {
  const Track& track = timeline_.track(point_.work_item);
  const bool is_forwards = direction == Direction::forwards;
  if (is_forwards ? point_.moment + 1 == track.moments.size()
                  : point_.moment <= track.first_statement)
    return stop_at_end(point_.work_item, direction);
  std::optional<Halt> write = move(direction, traps, true);
  // A step back would end at a function's entry, where its parameters cannot be shown.
  if (!is_forwards && !write && timeline_.is_entry(timeline_.moment(point_)))
    write = move(direction, traps, true);
  return write.value_or(Halt{});
}

// gdb passes over a call or a prologue, and carries out "finish" and "until", by running to a
// breakpoint of its own. Those are known by their places, where a user has none.
bool Cursor::is_part_of_step(Direction direction, const Traps& traps) const {
  const Skeleton& skeleton = timeline_.skeleton();
  const Moment& now = timeline_.moment(point_);
  if (direction == Direction::forwards && now.call != none && timeline_.is_entry(now))
    return true;
  if (traps.breakpoints.contains(skeleton.launcher.entry + 1))
    return true;
  const std::vector<Moment>& moments = timeline_.track(point_.work_item).moments;
  for (const Moment* frame = &now; frame->call != none; frame = &moments[frame->call])
    if (traps.breakpoints.contains(timeline_.function(*frame).entry) ||
        traps.breakpoints.contains(moments[frame->call].return_address()))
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

std::optional<Cursor::Stretch> Cursor::next_stretch(Stretch stretch, Direction direction) const {
  const std::size_t count = timeline_.recording().histories.size();
  // A work-item's rank is its place in the phase, going forwards.
  const std::size_t moved = chosen_.value_or(0);
  const std::size_t its_rank = chosen_ && search_direction_ == Direction::backwards ? count - 1 : 0;
  std::size_t rank = its_rank;
  if (stretch.work_item != moved)
    rank = stretch.work_item - (stretch.work_item > moved) + (its_rank == 0);

  std::size_t place = stretch.phase * count + rank;
  place += direction == Direction::forwards ? 1 : -1;
  if (place >= timeline_.phase_count() * count)
    return std::nullopt;
  if (place % count == its_rank)
    return Stretch{place / count, moved};
  const std::size_t other = place % count - (its_rank == 0);
  return Stretch{place / count, other + (other >= moved)};
}

Halt Cursor::run(Direction direction, const Traps& traps) {
  const Point origin = point_;
  const bool is_forwards = direction == Direction::forwards;
  const std::optional<std::size_t> followed =
      is_part_of_step(direction, traps) ? origin.work_item : chosen_;
  const bool searches_all = watches_shared_memory(traps);
  if (origin.work_item == chosen_)
    search_direction_ = direction;

  const Stretch first = {timeline_.phase(origin), origin.work_item};
  for (std::optional stretch = first; stretch; stretch = next_stretch(*stretch, direction)) {
    const auto [phase, work_item] = *stretch;
    const bool is_followed = followed.value_or(work_item) == work_item;
    if (!is_followed && !searches_all && work_item != origin.work_item)
      continue;
    const Track& track = timeline_.track(work_item);
    if (track.moments.empty() || phase >= track.phase_count())
      continue;
    const Id start = track.phase_starts[phase], last = track.phase_starts[phase + 1] - 1;
    if (stretch != first)
      point_ = {work_item, is_forwards ? start : last};
    while (true) {
      // Going forwards, gdb first steps off a breakpoint. Going backwards, it leaves that to us.
      if (is_followed && (is_forwards || point_ != origin) &&
          traps.breakpoints.contains(track.moments[point_.moment].pc()))
        return {Halt::Cause::breakpoint};
      if (point_.moment == (is_forwards ? last : start))
        break;
      if (const auto write = move(direction, traps, work_item == origin.work_item))
        return *write;
    }
  }
  return stop_at_end(followed.value_or(outermost_work_item(direction)), direction);
}

} // namespace cldbg::replay
