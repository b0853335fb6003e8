#include "lib/debug/replay/track.hpp"

#include <algorithm>
#include <utility>

namespace cldbg::replay {
namespace {

class TrackMaker {
public:
  TrackMaker(const recording::Program& program, const Skeleton& skeleton)
      : program_(program), skeleton_(skeleton) {}

  Track make(const recording::History& history) {
    track_.phase_starts = {0};
    for (std::uint32_t at = 0; at < history.events.size(); ++at)
      if (history.events[at].has_site())
        add(history.events[at], at);
    const Id count = track_.footprints.size();
    track_.phase_starts.push_back(count);
    track_.first_statement = count > 1 ? 1 : 0;
    if (count > 0)
      track_.last_statement = count - (calls_.empty() ? 2 : 1);
    return std::move(track_);
  }

private:
  using Kind = recording::Event::Kind;
  // A function that has been entered.
  struct Call {
    Id footprint;
    skeleton::Position position;
    Id site = none;
  };

  void add(const recording::Event& event, std::uint32_t at) {
    if (event.kind == Kind::enter) {
      const Address entry = skeleton_.functions[program_.sites[event.id].function].entry;
      const Id call = track_.footprints.empty() ? none : track_.footprints.size() - 1;
      calls_.push_back(
          {.footprint = call, .position = skeleton::Position(entry), .site = event.id});
      return add_footprint(0, at + 1);
    }
    // A function's variables last until its closing brace, and a phase until its barrier.
    const bool stops_before = event.kind == Kind::leave || event.kind == Kind::barrier;
    add_footprint(go_to(event.id), stops_before ? at : at + 1);
    if (event.kind == Kind::barrier) {
      track_.phase_starts.push_back(track_.footprints.size());
      add_footprint(within_line, at + 1);
    } else if (event.kind == Kind::leave) {
      // gdb leaves a breakpoint on the kernel's closing brace by a step, which needs somewhere to
      // go.
      if (calls_.size() == 1)
        add_footprint(within_line, at);
      calls_.pop_back();
      if (!calls_.empty())
        add_footprint(after_call, at + 1);
    }
  }

  // Returns the offset in the piece of code.
  Address go_to(Id site) {
    Call& call = calls_.back();
    call.site = site;
    return call.position.go_to(skeleton_.written, site);
  }

  void add_footprint(Address offset, std::uint32_t events) {
    const Call& call = calls_.back();
    track_.footprints.push_back({static_cast<std::uint32_t>(call.position.piece()),
                                 static_cast<std::uint32_t>(offset), events, call.site,
                                 call.footprint});
  }

  const recording::Program& program_;
  const Skeleton& skeleton_;
  Track track_;
  std::vector<Call> calls_;
};

} // namespace

std::size_t Track::phase_of(Id footprint) const {
  return std::ranges::upper_bound(phase_starts, footprint) - phase_starts.begin() - 1;
}

Track make_track(const recording::Program& program, const recording::History& history,
                 const Skeleton& skeleton) {
  return TrackMaker(program, skeleton).make(history);
}

} // namespace cldbg::replay
