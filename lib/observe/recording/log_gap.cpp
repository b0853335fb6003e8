#include "lib/observe/recording/log_gap.hpp"

#include "lib/observe/recording/archive.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cldbg::recording {
namespace {

// OpenCL C has no recursion. So the last call of a function that runs after the gap is the one that
// it runs in, and its last entry names its caller.
class GapCrossing {
public:
  GapCrossing(Program& program, const std::vector<Point>& points, const History& history,
              const SkippedEntries& skipped)
      : program_(program), skipped_(skipped) {
    for (const Event& event : history.events)
      if (event.kind == Event::Kind::enter)
        running_.push_back(function_of(event.id));
      else if (event.kind == Event::Kind::leave)
        running_.pop_back();
      else if (event.kind == Event::Kind::address)
        addressed_.insert(event.id);
    for (Id id = 0; id < points.size(); ++id)
      if (skipped.last[id] != 0)
        note(points[id], skipped.last[id] - 1, points);
  }

  std::vector<Event> events() {
    std::vector<NewCall> calls; // The innermost first.
    Id site = skipped_.next_site;
    for (auto call = calls_.end(); (call = calls_.find(function_of(site))) != calls_.end();) {
      calls.push_back({call->second.call, call->second.start, site});
      site = statement_of(call->second.call);
      calls_.erase(call);
    }
    for (; !running_.empty() && running_.back() != function_of(site); running_.pop_back())
      events_.push_back({.kind = Event::Kind::leave, .id = end_of(running_.back())});
    if (running_.empty())
      throw damaged_recording("the kernel wrote over its log");
    events_.push_back({.kind = Event::Kind::gap, .id = site, .offset = skipped_.count});
    for (const Id region : addressed_)
      if (writes_through_pointer_ && is_in_caller(region))
        events_.push_back({.kind = Event::Kind::forget, .id = region});
    reach(site);
    for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
      events_.push_back({.kind = Event::Kind::call, .id = call->call});
      events_.push_back({.kind = Event::Kind::enter, .id = call->start});
      reach(call->statement);
    }
    return std::move(events_);
  }

private:
  // All three are sites.
  struct NewCall {
    Id call, start, statement = none;
  };

  Id function_of(Id site) const { return program_.sites[site].function; }

  Id statement_of(Id call) const {
    while (program_.sites[call].kind == Site::Kind::call)
      --call;
    return call;
  }

  Id end_of(Id function) const {
    const auto is_its_end = [&](const Site& site) {
      return site.function == function && site.kind == Site::Kind::function_end;
    };
    return std::ranges::find_if(program_.sites, is_its_end) - program_.sites.begin();
  }

  bool is_in_caller(Id region) const {
    return std::count(running_.begin(), running_.end() - 1, program_.regions[region].function) > 0;
  }

  void note(const Point& point, std::uint64_t where, const std::vector<Point>& points) {
    switch (point.kind) {
    case Point::Kind::reach:
      reached_.push_back(point.site);
      break;
    case Point::Kind::enter:
      if (where < points.size() && points[where].kind == Point::Kind::call)
        calls_[function_of(point.site)] = {points[where].site, point.site};
      break;
    case Point::Kind::address:
    case Point::Kind::constant:
      if (Region& region = program_.regions[point.region]; region.is_private())
        addresses_[point.region] = where;
      else
        region.address = where;
      break;
    case Point::Kind::parameter:
    case Point::Kind::write:
    case Point::Kind::update:
    case Point::Kind::atomic:
      written_.insert(point.region);
      writes_through_pointer_ |=
          point.region == none && point.space == AddressSpace::private_memory;
      break;
    default:
      break;
    }
  }

  // A variable also loses its value when the work-item leaves its block.
  bool may_have_changed(Id id) const {
    const Region& region = program_.regions[id];
    const auto lies_outside = [&](Id site) {
      return function_of(site) == region.function &&
             !region.lifetime.contains(program_.sites[site].place.offset);
    };
    return written_.contains(id) || std::ranges::any_of(reached_, lies_outside) ||
           (writes_through_pointer_ && (addressed_.contains(id) || addresses_.contains(id)));
  }

  void reach(Id site) {
    for (Id id = 0; id < program_.regions.size(); ++id) {
      const Region& region = program_.regions[id];
      if (!region.is_private() || region.function != function_of(site) ||
          !region.lifetime.contains(program_.sites[site].place.offset))
        continue;
      if (may_have_changed(id))
        events_.push_back({.kind = Event::Kind::forget, .id = id});
      if (const auto address = addresses_.find(id); address != addresses_.end())
        events_.push_back({.kind = Event::Kind::address, .id = id, .offset = address->second});
    }
    events_.push_back({.kind = Event::Kind::reach, .id = site});
  }

  Program& program_;
  const SkippedEntries& skipped_;
  // Before the gap: the functions, and the private variables that have an address.
  std::vector<Id> running_;
  std::set<Id> addressed_;
  // In the gap.
  std::map<Id, NewCall> calls_; // By the function that is called.
  std::vector<Id> reached_;
  std::set<Id> written_;
  std::map<Id, std::uint64_t> addresses_;
  bool writes_through_pointer_ = false;
  std::vector<Event> events_;
};

} // namespace

std::vector<Event> events_over_gap(Program& program, const std::vector<Point>& points,
                                   const History& history, const SkippedEntries& skipped) {
  return GapCrossing(program, points, history, skipped).events();
}

} // namespace cldbg::recording
