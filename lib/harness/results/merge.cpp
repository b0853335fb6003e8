#include "lib/harness/results/merge.hpp"

#include "lib/base/support/error.hpp"
#include "lib/harness/results/compare.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

// Whether NAME is BASE, or what unused_pair_name makes of it.
bool is_named_after(std::string_view name, std::string_view base) {
  if (!name.starts_with(base))
    return false;
  name.remove_prefix(base.size());
  return name.empty() ||
         (name.starts_with('~') && name.find_first_not_of("0123456789", 1) == name.npos);
}

void merge_pair(Pair& whole, Pair part, const std::string& source) {
  whole.versions.fill_from(part.versions);
  if (whole.cpu.find(part.cpu) == std::string::npos)
    whole.cpu += (whole.cpu.empty() ? "" : "; ") + part.cpu;
  whole.shards.insert(whole.shards.end(), part.shards.begin(), part.shards.end());
  std::ranges::move(part.jobs, std::back_inserter(whole.jobs));
  std::ranges::sort(whole.jobs, {}, &Job::name);
  if (const auto twice = std::ranges::adjacent_find(whole.jobs, {}, &Job::name);
      twice != whole.jobs.end())
    throw Error(fmt::format("{}: {} on {} is in an earlier folder too; to see how two runs differ, "
                            "use 'cldbg compare' or --against",
                            source, twice->name, whole.name));
}

// "PASS 2, FAIL 1", or nothing if every round agreed.
std::string describe_variation(const std::array<std::size_t, verdict_count>& seen,
                               std::size_t rounds) {
  std::string text;
  std::size_t missing = rounds;
  for (std::size_t at = 0; at < verdict_count; ++at) {
    if (seen[at] == rounds)
      return "";
    missing -= seen[at];
    if (seen[at] > 0)
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ",
                          verdict_name(static_cast<Verdict>(at)), seen[at]);
  }
  return missing > 0 ? fmt::format("{}, missing {}", text, missing) : text;
}

} // namespace

std::string unused_pair_name(const std::vector<Pair>& pairs, const std::string& name) {
  std::string candidate = name;
  for (int number = 2; std::ranges::count(pairs, candidate, &Pair::name) > 0; ++number)
    candidate = fmt::format("{}~{}", name, number);
  return candidate;
}

void merge_run(Run& whole, Run part, const std::string& source) {
  whole.merged = true;
  whole.seconds += part.seconds;
  if (whole.started.empty() || (!part.started.empty() && part.started < whole.started))
    whole.started = part.started;
  for (const auto& reason : part.stopped)
    whole.stopped.push_back(source + ": " + reason);
  if (whole.partial.find(part.partial) == std::string::npos)
    whole.partial += (whole.partial.empty() ? "" : "; ") + part.partial;
  for (auto& cause : part.causes)
    if (std::ranges::count(whole.causes, cause.id, &CauseNote::id) == 0)
      whole.causes.push_back(std::move(cause));
  for (auto& pair : part.pairs) {
    // "gdb" on two machines may be two versions, each with shards of its own.
    const auto same = std::ranges::find_if(whole.pairs, [&](const Pair& known) {
      return is_named_after(known.name, pair.name) &&
             !known.versions.conflicts_with(pair.versions) && known.settings == pair.settings;
    });
    if (same != whole.pairs.end()) {
      merge_pair(*same, std::move(pair), source);
    } else {
      pair.name = unused_pair_name(whole.pairs, pair.name);
      whole.pairs.push_back(std::move(pair));
    }
  }
}

Job merge_rounds(std::vector<Job> rounds) {
  if (rounds.size() == 1)
    return std::move(rounds.front());
  Job merged{rounds.front().name, rounds.front().capability, {}, true, 0, rounds.front().log};
  std::vector<std::array<std::size_t, verdict_count>> seen;
  for (auto& round : rounds) {
    if (merged.green && !round.green)
      merged.log = round.log;
    merged.green = merged.green && round.green;
    merged.seconds += round.seconds / static_cast<double>(rounds.size());
    const auto matches = match_results(merged.results, round.results);
    for (std::size_t at = 0; at < matches.size(); ++at) {
      Result& result = round.results[at];
      const std::size_t place = matches[at].value_or(merged.results.size());
      seen.resize(std::max(seen.size(), place + 1));
      ++seen[place][static_cast<int>(result.verdict)];
      if (!matches[at])
        merged.results.push_back(std::move(result));
      else if (result.verdict > merged.results[place].verdict)
        merged.results[place] = std::move(result);
    }
  }
  for (std::size_t at = 0; at < seen.size(); ++at)
    if (auto variation = describe_variation(seen[at], rounds.size()); !variation.empty()) {
      Result& result = merged.results[at];
      result.details.emplace_back("flaky", std::move(variation));
      if (standing(result.verdict) != Standing::failed)
        result.verdict = Verdict::fail;
      merged.green = false;
    }
  return merged;
}

} // namespace cldbg
