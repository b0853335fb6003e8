#include "lib/harness/results/run.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/utf8.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <set>

namespace cldbg {
namespace {

constexpr std::array<std::string_view, verdict_count> verdict_names = {
    "PASS",  "KPASS", "XPASS",      "UNSUPPORTED", "UNTESTED",
    "KFAIL", "XFAIL", "UNRESOLVED", "FAIL",        "ERROR"};

constexpr std::array version_fields = {&Versions::debugger, &Versions::runtime, &Versions::device};

// A kernel that does not build, or a stop that is never reached, is a finding about the test's
// subject. Other stages break before there is a subject.
bool reached_subject(const Result& result) {
  constexpr std::string_view own_stages[] = {"",       "check",      "build",
                                             "launch", "breakpoint", "result"};
  return standing(result.verdict) != Standing::skipped && result.verdict != Verdict::error &&
         result.verdict != Verdict::unresolved &&
         std::ranges::count(own_stages, result.detail("stage")) > 0;
}

bool tested_something(const Pair& pair) {
  return std::ranges::any_of(
      pair.jobs, [](const Job& job) { return std::ranges::any_of(job.results, reached_subject); });
}

bool is_cut_short(const Job& job) {
  return std::ranges::any_of(job.results, [](const Result& result) {
    return standing(result.verdict) == Standing::failed &&
           (result.is_breakage() || !reached_subject(result));
  });
}

// A title has no room for a value such as a command.
std::string short_setting(const std::string& setting) {
  constexpr std::size_t longest_value = 16;
  const std::size_t value = setting.find('=') + 1;
  return printable(setting.size() - value > longest_value ? setting.substr(0, value) + "..."
                                                          : setting);
}

void add_missing_shards(const Pair& pair, std::vector<std::string>& reasons) {
  std::map<std::pair<std::string, std::size_t>, std::set<std::size_t>> present;
  for (const auto& shard : pair.shards)
    present[{shard.selection, shard.count}].insert(shard.index);
  for (const auto& [whole, indexes] : present) {
    std::string missing;
    for (std::size_t index = 1; index <= whole.second; ++index)
      if (!indexes.contains(index))
        missing += fmt::format("{}{}/{}", missing.empty() ? "" : ", ", index, whole.second);
    if (!missing.empty())
      reasons.push_back(fmt::format("{}: missing shard {}", pair.name, missing));
  }
}

} // namespace

std::string_view verdict_name(Verdict verdict) {
  return verdict_names[static_cast<int>(verdict)];
}

std::optional<Verdict> parse_verdict(std::string_view name) {
  const auto found = std::ranges::find(verdict_names, name);
  if (found == verdict_names.end())
    return std::nullopt;
  return static_cast<Verdict>(found - verdict_names.begin());
}

Standing standing(Verdict verdict) {
  return verdict <= Verdict::xpass      ? Standing::passed
         : verdict <= Verdict::untested ? Standing::skipped
         : verdict <= Verdict::xfail    ? Standing::known_failure
                                        : Standing::failed;
}

std::string_view Result::detail(std::string_view key) const {
  for (const auto& [own_key, text] : details)
    if (own_key == key)
      return text;
  return {};
}

bool Result::is_breakage() const {
  return verdict == Verdict::error || (name.starts_with("stage ") && !detail("stage").empty());
}

bool is_unexpected(const Job& job, const Result& result) {
  const Verdict verdict = result.verdict;
  const bool may_be_allowed =
      verdict == Verdict::kpass || verdict == Verdict::xpass || verdict == Verdict::untested;
  return standing(verdict) == Standing::failed || (may_be_allowed && !job.green);
}

void Versions::fill_from(const Versions& other) {
  for (const auto field : version_fields)
    if ((this->*field).empty())
      this->*field = other.*field;
}

// The device is left out: the shards of one run may come from machines with different CPUs.
bool Versions::conflicts_with(const Versions& other) const {
  const auto differ = [](const std::string& left, const std::string& right) {
    return !left.empty() && !right.empty() && left != right;
  };
  return differ(debugger, other.debugger) || differ(runtime, other.runtime);
}

void Counts::add(const Job& job) {
  for (const auto& result : job.results) {
    ++counts_[static_cast<int>(result.verdict)];
    unexpected_ += is_unexpected(job, result) ? 1 : 0;
    if (standing(result.verdict) != Standing::skipped && result.involves_debugger()) {
      ++tried_with_debugger_;
      passed_with_debugger_ += standing(result.verdict) == Standing::passed ? 1 : 0;
    }
  }
}

void Counts::add(const Pair& pair) {
  for (const auto& job : pair.jobs)
    add(job);
}

std::size_t Counts::operator[](Standing wanted) const {
  std::size_t total = 0;
  for (std::size_t at = 0; at < verdict_count; ++at)
    total += standing(static_cast<Verdict>(at)) == wanted ? counts_[at] : 0;
  return total;
}

std::string Counts::passing_share() const {
  return tried_with_debugger_ == 0 ? "-"
                                   : format_share(passed_with_debugger_, tried_with_debugger_);
}

std::string format_share(std::size_t part, std::size_t whole) {
  const std::size_t tenths = part * 1000 / whole;
  return part == whole ? "100%" : fmt::format("{}.{}%", tenths / 10, tenths % 10);
}

std::string full_name(const Job& job, const Result& result) {
  return job.name.empty() ? result.name : job.name + ": " + result.name;
}

std::string capability_of(std::string_view job_name) {
  if (job_name.starts_with("kernels/") && std::ranges::count(job_name, '/') > 1)
    job_name.remove_prefix(job_name.find('/') + 1);
  const auto slash = job_name.find('/');
  auto topic = slash == std::string_view::npos ? "other" : job_name.substr(0, slash);
  if (topic.starts_with("cldbg."))
    topic.remove_prefix(topic.find('.') + 1);
  return std::string(topic);
}

std::vector<PairTitle> pair_titles(const Run& run) {
  std::vector<PairTitle> titles;
  std::map<std::string, int> uses;
  for (const auto& pair : run.pairs) {
    const auto& [debugger, runtime, device] = pair.versions;
    const std::string through = pair.board.empty() ? "" : " + " + pair.board;
    titles.push_back({debugger.empty() ? pair.name : debugger + through, runtime});
    for (const std::string& setting : pair.settings)
      if (!setting.starts_with("OCL_ICD_")) // The runtime's name tells what the loader chose.
        titles.back().runtime += " " + short_setting(setting);
    ++uses[titles.back().debugger + titles.back().runtime];
  }
  for (std::size_t at = 0; at < titles.size(); ++at)
    if (uses[titles[at].debugger + titles[at].runtime] > 1)
      titles[at].debugger += " (" + run.pairs[at].name + ")";
  return titles;
}

std::vector<std::string> gaps(const Run& run) {
  std::vector<std::string> reasons = run.stopped;
  if (run.merged && !run.partial.empty())
    reasons.push_back("a partial run, with " + run.partial);
  for (const auto& pair : run.pairs) {
    if (run.merged)
      add_missing_shards(pair, reasons);
    if (const auto first = std::ranges::find_if(pair.jobs, is_cut_short);
        first != pair.jobs.end()) {
      const auto others = std::count_if(first + 1, pair.jobs.end(), is_cut_short);
      reasons.push_back(fmt::format("{}: some checks could not be made in {}{}", pair.name,
                                    first->name,
                                    others > 0 ? fmt::format(" and {} more", others) : ""));
    }
  }
  return reasons;
}

bool tested_nothing(const Run& run) {
  return run.pairs.empty() || !std::ranges::all_of(run.pairs, tested_something);
}

int exit_status(const Run& run) {
  if (tested_nothing(run))
    return exit_cannot_run;
  const bool green = std::ranges::all_of(run.pairs, [](const Pair& pair) {
    return std::ranges::all_of(pair.jobs, &Job::green) && count(pair)[Standing::failed] == 0;
  });
  return green && gaps(run).empty() ? exit_ok : exit_failed;
}

} // namespace cldbg
