#include "lib/debug/replay/timeline.hpp"

#include "lib/base/support/error.hpp"
#include "lib/observe/recording/file.hpp"
#include "lib/observe/recording/log_plan.hpp"
#include "lib/opencl/source/view.hpp"

#include <algorithm>

namespace cldbg::replay {

using recording::Event;

namespace {

// Counts the passes of the loops around a place, in one work-item, from the start of that phase.
class Passes {
public:
  Passes(const Timeline& timeline, Moment place, std::size_t work_item)
      : sites_(timeline.program().sites), footprints_(timeline.track(work_item).footprints),
        next_(timeline.track(work_item).phase_starts[timeline.phase(place)]) {
    const std::vector<Footprint>& own = timeline.track(place.work_item).footprints;
    for (Id frame = place.footprint; frame != none; frame = own[frame].call)
      for (Id test = 0; test < sites_.size(); ++test)
        if (sites_[test].kind == recording::Site::Kind::loop_condition &&
            is_in_loop(sites_[own[frame].site], test))
          loops_.push_back(test);
    counts_.resize(loops_.size());
  }

  // FOOTPRINT must not lie before that of the last call.
  const std::vector<std::size_t>& at(Id footprint) {
    for (; next_ <= footprint; ++next_)
      count(footprints_[next_]);
    return counts_;
  }

private:
  // The loop's own statement comes before its first pass.
  bool is_in_loop(const recording::Site& site, Id test) const {
    const recording::Extent loop = sites_[test].loop;
    return loop.contains(site.place.offset) && site.place.offset != loop.begin;
  }

  void count(const Footprint& footprint) {
    const recording::Site& site = sites_[footprint.site];
    for (std::size_t at = 0; at < loops_.size(); ++at)
      if (footprint.site == loops_[at])
        ++counts_[at];
      else if (site.function == sites_[loops_[at]].function && !is_in_loop(site, loops_[at]))
        counts_[at] = 0;
  }

  const std::vector<recording::Site>& sites_;
  const std::vector<Footprint>& footprints_;
  Id next_;
  std::vector<Id> loops_; // Their tests' sites.
  std::vector<std::size_t> counts_;
};

// Only cldbg-inspect has the walk.
void complete_index(recording::Program& program) {
  const Emitter emitter = {"older-index", recording::plan_to_bytes({program})};
  program = recording::plan_from_bytes(view_source({}, {}, emitter).index).program;
}

} // namespace

Timeline::Timeline(const std::filesystem::path& file, const std::filesystem::path& folder)
    : recording_(recording::read_recording(file)), tracks_(recording_.histories.size()) {
  if (recording_.histories[recording_.chosen].events.empty())
    throw Error(file.string() + ": it has no event of its work-item; give a larger --max-size");
  try {
    if (!recording_.has_whole_index)
      complete_index(recording_.program);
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

const Skeleton::Function& Timeline::function(const Footprint& footprint) const {
  return skeleton_.functions[program().sites[footprint.site].function];
}

const Event* Timeline::result(Moment moment) const {
  const Footprint& now = footprint(moment);
  const Event& last = recording_.histories[moment.work_item].events[now.events - 1];
  return now.offset == after_call && last.type != none ? &last : nullptr;
}

Moment Timeline::opening(std::size_t work_item) const {
  const Track& own = track(work_item);
  if (work_item != recording_.chosen || !recording_.chosen_event)
    return {work_item, own.first_statement};
  const auto found =
      std::ranges::upper_bound(own.footprints, *recording_.chosen_event, {}, &Footprint::events);
  return {work_item, static_cast<Id>(found - own.footprints.begin())};
}

std::optional<Moment> Timeline::last_line_above(Moment moment) const {
  const std::vector<Footprint>& footprints = track(moment.work_item).footprints;
  const Footprint& now = footprints[moment.footprint];
  const std::uint32_t line = program().sites[now.site].place.line;
  for (Id at = moment.footprint; at > 0 && at != now.call; --at)
    if (const Footprint& earlier = footprints[at]; earlier.call == now.call &&
                                                   earlier.offset == 0 && !is_entry(earlier) &&
                                                   program().sites[earlier.site].place.line < line)
      return Moment{moment.work_item, at};
  return std::nullopt;
}

std::vector<Id> Timeline::visits(Moment place, std::size_t work_item, std::size_t first_phase,
                                 std::size_t end_phase) const {
  const Track &own = track(place.work_item), &other = track(work_item);
  const auto is_same_place = [&](Id mine, Id theirs) {
    for (; mine != none && theirs != none;
         mine = own.footprints[mine].call, theirs = other.footprints[theirs].call)
      if (own.footprints[mine].site != other.footprints[theirs].site ||
          own.footprints[mine].offset != other.footprints[theirs].offset)
        return false;
    return mine == theirs;
  };
  std::vector<Id> found;
  const Id end = other.phase_starts[std::min(end_phase, other.phase_count())];
  for (Id at = other.phase_starts[std::min(first_phase, other.phase_count())]; at < end; ++at)
    if (is_same_place(place.footprint, at))
      found.push_back(at);
  return found;
}

std::vector<Id> Timeline::visits_in_pass(Moment place, std::size_t work_item) const {
  const std::vector<Id> all = visits(place, work_item, phase(place), phase(place) + 1);
  if (all.empty())
    return all;
  const std::vector<std::size_t> wanted = Passes(*this, place, place.work_item).at(place.footprint);
  Passes passes(*this, place, work_item);
  std::vector<Id> found;
  for (const Id visit : all)
    if (passes.at(visit) == wanted)
      found.push_back(visit);
  return found;
}

std::optional<Moment> Timeline::counterpart(Moment moment, std::size_t work_item) const {
  const std::vector<Id> own = visits_in_pass(moment, moment.work_item);
  const std::vector<Id> other = visits_in_pass(moment, work_item);
  const std::size_t earlier = std::ranges::find(own, moment.footprint) - own.begin();
  return earlier < other.size() ? std::optional(Moment{work_item, other[earlier]}) : std::nullopt;
}

std::optional<Moment> Timeline::nearest_visit(Moment moment, std::size_t work_item) const {
  if (const auto same = counterpart(moment, work_item))
    return same;
  if (const auto near = visits(moment, work_item, phase(moment), phase(moment) + 1); !near.empty())
    return Moment{work_item, near.back()};
  if (const auto all = visits(moment, work_item, 0, phase_count_); !all.empty())
    return Moment{work_item, all.front()};
  return std::nullopt;
}

} // namespace cldbg::replay
