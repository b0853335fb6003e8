// Which moment a breakpoint's Nth hit is, on a runtime that runs a group on one thread.
#pragma once

#include "lib/verify/audit/lines.hpp"

#include <set>
#include <span>

namespace cldbg::audit {

using Places = std::vector<std::size_t>;

// Such a runtime runs the work-items in rising order from one barrier to the next. It may also
// treat a loop that all of them repeat equally often as if each round had a barrier.
class HitOrders {
public:
  explicit HitOrders(const Recording& recording);

  // Each order in which a breakpoint on LINE could have just HIT_COUNT hits, one for each time that
  // something on the line runs. Of an order, only the places in Line::moments of HITS are given.
  std::vector<Places> orders(const Line& line, std::size_t hit_count, const Places& hits) const;
  // The same for a breakpoint that only a row of the work-items comes to, as it lies in their copy
  // of the line's code.
  std::vector<Places> partial_orders(const Line& line, std::size_t hit_count,
                                     const Places& hits) const;

  // The ways in which a runtime may schedule the group are numbered from 0.
  std::size_t schedules() const { return choices_.size(); }
  // How many turns the work-item has had before this moment's, under one of them.
  std::size_t turn_of(const Moment& moment, std::size_t schedule) const;

private:
  void add_orders(const Line& line, std::span<const std::size_t> places, const Places& hits,
                  std::set<Places>& found) const;

  // For each work-item, the positions at which it starts a round.
  using Rounds = std::vector<std::vector<std::uint32_t>>;
  std::vector<Rounds> choices_;
};

} // namespace cldbg::audit
