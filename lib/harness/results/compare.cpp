#include "lib/harness/results/compare.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace cldbg {
namespace {

using Matches = std::vector<std::optional<std::size_t>>;

std::string_view whole_name(const Result& result) {
  return result.name;
}

// GDB's suite adds the reason in brackets to the name of a check that did not pass.
std::string_view name_without_reason(const Result& result) {
  const std::string_view name = result.name;
  const bool may_have_one = result.verdict != Verdict::pass && name.ends_with(')');
  return may_have_one ? name.substr(0, name.rfind(" (")) : name;
}

using Key = std::string_view (*)(const Result&);

// Matches results that are still alone and have the same key.
void match_by(Key old_key, Key new_key, const std::vector<Result>& before,
              const std::vector<Result>& after, std::vector<bool>& taken, Matches& matches) {
  // Results with one key form a list, from the first to the last.
  std::unordered_map<std::string_view, std::optional<std::size_t>> first;
  first.reserve(std::ranges::count(taken, false));
  Matches next(before.size());
  for (std::size_t at = before.size(); at-- > 0;)
    if (!taken[at])
      next[at] = std::exchange(first[old_key(before[at])], at);
  for (std::size_t at = 0; at < after.size(); ++at) {
    const auto found = matches[at] ? first.end() : first.find(new_key(after[at]));
    if (found == first.end() || !found->second)
      continue;
    matches[at] = std::exchange(found->second, next[*found->second]);
    taken[*matches[at]] = true;
  }
}

Change classify(const Result& before, const Result& after) {
  const Standing was = standing(before.verdict);
  const Standing is = standing(after.verdict);
  if (was == is)
    return Change::other;
  if (was == Standing::passed || is == Standing::failed || is == Standing::skipped)
    return Change::regression;
  return is == Standing::passed ? Change::fix : Change::other;
}

// Calls VISIT with the items of the same name, and with null for one that is missing.
template <typename Item, typename Visit>
void join_by_name(const std::vector<Item>& before, const std::vector<Item>& after, Visit visit) {
  std::unordered_map<std::string_view, const Item*> partners;
  for (const auto& item : before)
    partners.emplace(item.name, &item);
  std::vector<bool> taken(before.size());
  for (const auto& item : after) {
    const Item* partner = std::exchange(partners[item.name], nullptr);
    if (partner != nullptr)
      taken[partner - before.data()] = true;
    visit(partner, &item);
  }
  for (std::size_t at = 0; at < before.size(); ++at)
    if (!taken[at])
      visit(&before[at], nullptr);
}

void compare_jobs(const Pair* pair, const Job* old_job, const Job* new_job, Comparison& found) {
  const std::vector<Result> none;
  const auto& before = old_job != nullptr ? old_job->results : none;
  const auto& after = new_job != nullptr ? new_job->results : none;
  const auto note = [&](Change change, const Result* was, const Result* is) {
    found.differences.push_back({change, pair, new_job != nullptr ? new_job : old_job, was, is});
  };
  const Matches matches = match_results(before, after);
  std::vector<bool> kept(before.size());
  for (std::size_t at = 0; at < after.size(); ++at) {
    const Result& is = after[at];
    if (!matches[at]) {
      note(is.is_breakage() ? Change::regression : Change::added, nullptr, &is);
      continue;
    }
    const Result& was = before[*matches[at]];
    kept[*matches[at]] = true;
    if (was.verdict == is.verdict)
      ++found.unchanged;
    else
      note(classify(was, is), &was, &is);
  }
  for (std::size_t at = 0; at < before.size(); ++at)
    if (!kept[at])
      note(before[at].is_breakage() ? Change::fix : Change::vanished, &before[at], nullptr);
}

bool passed_a_check(const Pair* pair) {
  return pair != nullptr && std::ranges::any_of(pair->jobs, [](const Job& job) {
           return count(job)[Standing::passed] > 0;
         });
}

void compare_pairs(const Pair* before, const Pair* after, Comparison& found) {
  if (!passed_a_check(before) && !passed_a_check(after))
    found.untested.push_back(after != nullptr ? after : before);
  const std::vector<Job> none;
  join_by_name(before != nullptr ? before->jobs : none, after != nullptr ? after->jobs : none,
               [&](const Job* old_job, const Job* new_job) {
                 compare_jobs(after != nullptr ? after : before, old_job, new_job, found);
               });
}

} // namespace

std::string_view change_title(Change change) {
  constexpr std::array<std::string_view, change_count> titles = {
      "regressions", "vanished checks", "fixes", "new checks", "other changes"};
  return titles[static_cast<int>(change)];
}

std::size_t Comparison::operator[](Change change) const {
  return std::ranges::count(differences, change, &Difference::change);
}

bool Difference::is_new_failure() const {
  return change == Change::added && standing(after->verdict) == Standing::failed;
}

std::size_t Comparison::new_failures() const {
  return std::ranges::count_if(differences, &Difference::is_new_failure);
}

bool Comparison::is_worse() const {
  return (*this)[Change::regression] + (*this)[Change::vanished] + new_failures() > 0;
}

Matches match_results(const std::vector<Result>& before, const std::vector<Result>& after) {
  Matches matches(after.size());
  std::vector<bool> taken(before.size());
  std::size_t same = 0; // Most runs have the same checks in the same order.
  for (; same < std::min(before.size(), after.size()) && before[same].name == after[same].name;
       ++same) {
    matches[same] = same;
    taken[same] = true;
  }
  if (same < std::min(before.size(), after.size())) {
    match_by(whole_name, whole_name, before, after, taken, matches);
    // Never from both at once: "sizeof (a)" is not "sizeof (b)".
    match_by(whole_name, name_without_reason, before, after, taken, matches);
    match_by(name_without_reason, whole_name, before, after, taken, matches);
  }
  return matches;
}

Comparison compare_runs(const Run& before, const Run& after) {
  Comparison found;
  if (before.pairs.size() == 1 && after.pairs.size() == 1)
    compare_pairs(before.pairs.data(), after.pairs.data(), found);
  else
    join_by_name(before.pairs, after.pairs,
                 [&](const Pair* was, const Pair* is) { compare_pairs(was, is, found); });
  std::ranges::stable_sort(found.differences, {}, [](const Difference& difference) {
    return std::pair(difference.change, !difference.is_new_failure());
  });
  return found;
}

} // namespace cldbg
