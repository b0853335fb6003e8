#include "lib/debug/replay/timeline.hpp"

#include "lib/base/support/error.hpp"
#include "lib/observe/recording/file.hpp"

#include <algorithm>

namespace cldbg::replay {

using recording::Event;

namespace {

// Counts the passes of the loops around a place, in one work-item, from the start of that phase.
class Passes {
public:
  Passes(const Timeline& timeline, Point place, std::size_t work_item)
      : sites_(timeline.program().sites), moments_(timeline.track(work_item).moments),
        next_(timeline.track(work_item).phase_starts[timeline.phase(place)]) {
    const std::vector<Moment>& own = timeline.track(place.work_item).moments;
    for (Id frame = place.moment; frame != none; frame = own[frame].call)
      for (const Loop& loop : timeline.skeleton().table.loops)
        if (loop.text.contains(sites_[own[frame].site].place.offset))
          loops_.push_back(loop);
    counts_.resize(loops_.size());
  }

  // MOMENT must not lie before that of the last call.
  const std::vector<std::size_t>& at(Id moment) {
    for (; next_ <= moment; ++next_)
      count(moments_[next_]);
    return counts_;
  }

private:
  void count(const Moment& moment) {
    const recording::Site& site = sites_[moment.site];
    for (std::size_t at = 0; at < loops_.size(); ++at)
      if (moment.site == loops_[at].test)
        ++counts_[at];
      else if (site.function == sites_[loops_[at].test].function &&
               !loops_[at].text.contains(site.place.offset))
        counts_[at] = 0;
  }

  const std::vector<recording::Site>& sites_;
  const std::vector<Moment>& moments_;
  Id next_;
  std::vector<Loop> loops_;
  std::vector<std::size_t> counts_;
};

} // namespace

Timeline::Timeline(const std::filesystem::path& file, const std::filesystem::path& folder)
    : recording_(recording::read_recording(file)), tracks_(recording_.histories.size()) {
  if (recording_.histories[recording_.chosen].events.empty())
    throw Error(file.string() + ": it has no event of its work-item; give a larger --max-size");
  try {
    skeleton_ = build_skeleton(recording_, folder);
  } catch (const Error& failure) {
    throw Error(file.string() + ": " + failure.what());
  }
  for (const recording::History& history : recording_.histories)
    phase_count_ = std::max<std::size_t>(
        phase_count_, 1 + std::ranges::count(history.events, Event::Kind::barrier, &Event::kind));
}

const Track& Timeline::track(std::size_t work_item) const {
  std::optional<Track>& track = tracks_[work_item];
  if (!track)
    track = make_track(program(), recording_.histories[work_item], skeleton_);
  return *track;
}

const Skeleton::Function& Timeline::function(const Moment& moment) const {
  return skeleton_.functions[program().sites[moment.site].function];
}

const Event* Timeline::result(Point point) const {
  const Moment& now = moment(point);
  const Event& last = recording_.histories[point.work_item].events[now.events - 1];
  return now.offset == after_call && last.type != none ? &last : nullptr;
}

Point Timeline::opening(std::size_t work_item) const {
  const Track& own = track(work_item);
  if (work_item != recording_.chosen || !recording_.chosen_event)
    return {work_item, own.first_statement};
  const auto found =
      std::ranges::upper_bound(own.moments, *recording_.chosen_event, {}, &Moment::events);
  return {work_item, static_cast<Id>(found - own.moments.begin())};
}

std::optional<Point> Timeline::last_line_above(Point point) const {
  const std::vector<Moment>& moments = track(point.work_item).moments;
  const Moment& now = moments[point.moment];
  const std::uint32_t line = program().sites[now.site].place.line;
  for (Id at = point.moment; at > 0 && at != now.call; --at)
    if (const Moment& earlier = moments[at]; earlier.call == now.call && earlier.offset == 0 &&
                                             !is_entry(earlier) &&
                                             program().sites[earlier.site].place.line < line)
      return Point{point.work_item, at};
  return std::nullopt;
}

std::vector<Id> Timeline::visits(Point place, std::size_t work_item, std::size_t first_phase,
                                 std::size_t end_phase) const {
  const Track &own = track(place.work_item), &other = track(work_item);
  const auto is_same_place = [&](Id mine, Id theirs) {
    for (; mine != none && theirs != none;
         mine = own.moments[mine].call, theirs = other.moments[theirs].call)
      if (own.moments[mine].site != other.moments[theirs].site ||
          own.moments[mine].offset != other.moments[theirs].offset)
        return false;
    return mine == theirs;
  };
  std::vector<Id> found;
  const Id end = other.phase_starts[std::min(end_phase, other.phase_count())];
  for (Id at = other.phase_starts[std::min(first_phase, other.phase_count())]; at < end; ++at)
    if (is_same_place(place.moment, at))
      found.push_back(at);
  return found;
}

std::vector<Id> Timeline::visits_in_pass(Point place, std::size_t work_item) const {
  const std::vector<Id> all = visits(place, work_item, phase(place), phase(place) + 1);
  if (all.empty())
    return all;
  const std::vector<std::size_t> wanted = Passes(*this, place, place.work_item).at(place.moment);
  Passes passes(*this, place, work_item);
  std::vector<Id> found;
  for (const Id visit : all)
    if (passes.at(visit) == wanted)
      found.push_back(visit);
  return found;
}

std::optional<Point> Timeline::counterpart(Point point, std::size_t work_item) const {
  const std::vector<Id> own = visits_in_pass(point, point.work_item);
  const std::vector<Id> other = visits_in_pass(point, work_item);
  const std::size_t earlier = std::ranges::find(own, point.moment) - own.begin();
  return earlier < other.size() ? std::optional(Point{work_item, other[earlier]}) : std::nullopt;
}

std::optional<Point> Timeline::nearest_visit(Point point, std::size_t work_item) const {
  if (const auto same = counterpart(point, work_item))
    return same;
  if (const auto near = visits(point, work_item, phase(point), phase(point) + 1); !near.empty())
    return Point{work_item, near.back()};
  if (const auto all = visits(point, work_item, 0, phase_count_); !all.empty())
    return Point{work_item, all.front()};
  return std::nullopt;
}

} // namespace cldbg::replay
