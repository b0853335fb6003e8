// Which moment a breakpoint's Nth hit is, on a runtime that runs a group on one thread.
#pragma once

#include "lib/verify/audit/lines.hpp"

namespace cldbg::audit {

// Such a runtime runs the work-items in rising order from one barrier to the next. It may also
// treat a loop that all of them repeat equally often as if each round had a barrier.
class HitOrders {
public:
  explicit HitOrders(const Recording& recording);

  // Each order in which a breakpoint on LINE could have just HIT_COUNT hits, one for each time that
  // something on the line runs. Of an order, only the places in Line::moments of HITS are given.
  std::vector<std::vector<std::size_t>> orders(const Line& line, std::size_t hit_count,
                                               const std::vector<std::size_t>& hits) const;

  // The ways in which a runtime may schedule the group are numbered from 0.
  std::size_t schedules() const { return choices_.size(); }
  // How many turns the work-item has had before this moment's, under one of them.
  std::size_t turn_of(const Moment& moment, std::size_t schedule) const;

private:
  // For each work-item, the positions at which it starts a round.
  using Rounds = std::vector<std::vector<std::uint32_t>>;
  std::vector<Rounds> choices_;
};

} // namespace cldbg::audit
