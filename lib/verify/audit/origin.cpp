#include "lib/verify/audit/origin.hpp"

#include "lib/verify/audit/variable_checks.hpp"

#include <algorithm>

namespace cldbg::audit {
namespace {

using recording::Event;

// When the variable had the value that was shown.
struct Occurrences {
  Check* check;
  ShownValue shown;
  bool within_line = false;
  bool at_last_change = false, at_change_before = false; // Of those before the check's moment.
  bool earlier = false, later = false, in_other_work_item = false;

  // Small numbers recur, so several may fit. The likeliest comes first.
  std::vector<Fault> faults() const {
    std::vector<Fault> fitting;
    for (const auto& [fits, fault] :
         {std::pair{at_change_before, Fault::stale},
          {in_other_work_item && check->is_ordered, Fault::other_work_item},
          {earlier, Fault::stale},
          {later, Fault::premature},
          {in_other_work_item, Fault::other_work_item}})
      if (fits)
        fitting.push_back(fault);
    return fitting;
  }
};

// Whether the work-item is still running what it began at one of the check's moments.
bool is_within_line(const Accounts& accounts, const Check& check, std::size_t work_item,
                    const std::vector<std::uint32_t>& last_reach) {
  const std::uint32_t start = last_reach[accounts.site(check.line).function];
  const auto is_start = [&](const Moment& moment) {
    return moment.work_item == work_item && moment.position == start;
  };
  return std::ranges::any_of(check.moments, is_start);
}

void note_change(const Accounts& accounts, const Playback& playback, std::size_t work_item,
                 const std::vector<std::uint32_t>& last_reach, Occurrences& found) {
  const Check& check = *found.check;
  const Moment& moment = check.moments[0];
  const bool is_same = compare_shown(found.shown, playback.read(check.variable), playback,
                                     check.variable, accounts.addresses) == Agreement::same;
  if (work_item == moment.work_item && playback.position() <= moment.position) {
    found.at_change_before = found.at_last_change;
    found.at_last_change = is_same;
    found.earlier = found.earlier || is_same;
  } else if (is_same) {
    (work_item == moment.work_item ? found.later : found.in_other_work_item) = true;
  }
  if (is_same && !found.within_line)
    found.within_line = is_within_line(accounts, check, work_item, last_reach);
}

void search_history(const Accounts& accounts, std::size_t work_item,
                    std::multimap<Id, Occurrences>& wanted) {
  const recording::Program& program = accounts.recording.program;
  std::vector<std::uint32_t> last_reach(program.functions.size()); // 0 outside the function.
  for (Playback playback(accounts.recording, work_item); playback.next();) {
    const Event& event = playback.event();
    if (event.kind == Event::Kind::reach || event.kind == Event::Kind::leave)
      last_reach[program.sites[event.id].function] =
          event.kind == Event::Kind::reach ? playback.position() : 0;
    if (!event.changes_region())
      continue;
    for (auto [entry, end] = wanted.equal_range(event.id); entry != end; ++entry)
      if (program.regions[event.id].is_private() ||
          entry->second.check->moments[0].work_item == work_item)
        note_change(accounts, playback, work_item, last_reach, entry->second);
  }
}

} // namespace

void find_origins(const Accounts& accounts, std::vector<Check>& checks) {
  std::multimap<Id, Occurrences> wanted;
  for (Check& check : checks)
    if (check.truth == Truth::wrong && check.fault == Fault::never_occurred)
      wanted.emplace(check.variable, Occurrences{&check, accounts.read(answer_of(accounts, check),
                                                                       check.variable)});
  for (std::size_t at = 0; at < accounts.recording.histories.size() && !wanted.empty(); ++at)
    search_history(accounts, at, wanted);
  for (const auto& [variable, found] : wanted) {
    found.check->other_faults = found.faults();
    if (!found.check->other_faults.empty())
      found.check->fault = found.check->other_faults.front();
    if (found.within_line) {
      found.check->truth = Truth::undecided;
      found.check->doubt = "It takes this value while the line runs.";
    }
  }
}

} // namespace cldbg::audit
