#include "lib/verify/audit/hit_order.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cldbg::audit {
namespace {

std::map<Id, Places> places_by_site(const Line& line) {
  std::map<Id, Places> by_site;
  for (std::size_t at = 0; at < line.moments.size(); ++at)
    by_site[line.moments[at].site].push_back(at);
  return by_site;
}

} // namespace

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

// The breakpoint is hit once at each of PLACES.
void HitOrders::add_orders(const Line& line, std::span<const std::size_t> places,
                           const Places& hits, std::set<Places>& found) const {
  if (hits.empty() || hits.back() > places.size())
    return;
  for (std::size_t schedule = 0; schedule < schedules(); ++schedule) {
    std::vector<std::pair<std::size_t, std::size_t>> turns;
    turns.reserve(places.size());
    for (const std::size_t at : places)
      turns.emplace_back(turn_of(line.moments[at], schedule), at);
    std::ranges::sort(turns);
    Places order(hits.size());
    std::ranges::transform(hits, order.begin(), [&](auto hit) { return turns[hit - 1].second; });
    found.insert(std::move(order));
  }
}

std::vector<Places> HitOrders::orders(const Line& line, std::size_t hit_count,
                                      const Places& hits) const {
  std::set<Places> found;
  for (const auto& [site, places] : places_by_site(line))
    if (places.size() == hit_count)
      add_orders(line, places, hits, found);
  return {found.begin(), found.end()};
}

std::vector<Places> HitOrders::partial_orders(const Line& line, std::size_t hit_count,
                                              const Places& hits) const {
  std::set<Places> found;
  for (const auto& entry : places_by_site(line)) {
    const Places& places = entry.second;
    const auto is_between_work_items = [&](std::size_t at) {
      return at == 0 || at == places.size() ||
             line.moments[places[at - 1]].work_item != line.moments[places[at]].work_item;
    };
    for (std::size_t first = 0; hit_count < places.size() && first + hit_count <= places.size();
         ++first)
      if (is_between_work_items(first) && is_between_work_items(first + hit_count))
        add_orders(line, std::span(places).subspan(first, hit_count), hits, found);
  }
  return {found.begin(), found.end()};
}

} // namespace cldbg::audit
