#include "lib/verify/audit/hit_order.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cldbg::audit {

// The choices are no loop, each loop alone, and all loops.
HitOrders::HitOrders(const Recording& recording) {
  const std::size_t work_items = recording.histories.size();
  std::map<Id, Rounds> loops;
  for (std::size_t work_item = 0; work_item < work_items; ++work_item) {
    const auto& events = recording.histories[work_item].events;
    for (std::uint32_t at = 0; at < events.size(); ++at)
      if (events[at].kind == recording::Event::Kind::reach &&
          recording.program.sites[events[at].id].kind == recording::Site::Kind::loop_condition)
        loops.try_emplace(events[at].id, work_items).first->second[work_item].push_back(at);
  }
  choices_.emplace_back(work_items);
  Rounds all(work_items);
  for (const auto& loop : loops) {
    const Rounds& rounds = loop.second;
    if (!std::ranges::all_of(rounds,
                             [&](const auto& own) { return own.size() == rounds[0].size(); }))
      continue;
    choices_.push_back(rounds);
    for (std::size_t work_item = 0; work_item < work_items; ++work_item)
      std::ranges::copy(rounds[work_item], std::back_inserter(all[work_item]));
  }
  for (auto& positions : all)
    std::ranges::sort(positions);
  choices_.push_back(std::move(all));
}

std::size_t HitOrders::turn_of(const Moment& moment, std::size_t schedule) const {
  const auto& starts = choices_[schedule][moment.work_item];
  return moment.barriers + (std::ranges::lower_bound(starts, moment.position) - starts.begin());
}

std::vector<std::vector<std::size_t>>
HitOrders::orders(const Line& line, std::size_t hit_count,
                  const std::vector<std::size_t>& hits) const {
  std::map<Id, std::vector<std::size_t>> by_site;
  for (std::size_t at = 0; at < line.moments.size(); ++at)
    by_site[line.moments[at].site].push_back(at);
  std::set<std::vector<std::size_t>> found;
  for (const auto& [site, places] : by_site) {
    if (places.size() != hit_count || hits.empty() || hits.back() > hit_count)
      continue;
    for (std::size_t schedule = 0; schedule < schedules(); ++schedule) {
      std::vector<std::pair<std::size_t, std::size_t>> turns;
      turns.reserve(places.size());
      for (const std::size_t at : places)
        turns.emplace_back(turn_of(line.moments[at], schedule), at);
      std::ranges::sort(turns);
      std::vector<std::size_t> order(hits.size());
      std::ranges::transform(hits, order.begin(), [&](auto hit) { return turns[hit - 1].second; });
      found.insert(std::move(order));
    }
  }
  return {found.begin(), found.end()};
}

} // namespace cldbg::audit
