#include "lib/observe/recording/comparison.hpp"

#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <tuple>
#include <utility>

namespace cldbg::recording {
namespace {

constexpr std::size_t line_width = 100;

using PartingGroup = std::vector<const Parting*>; // Of one kind at one statement, by work-item.

const char* heading_of(Parting::Kind kind) {
  switch (kind) {
  // clang-format off
  case Parting::Kind::last_bits: return "The first difference in the last bits of a float:";
  case Parting::Kind::float_value: return "The first larger difference in a float:";
  case Parting::Kind::exact: return "The first difference in an integer, a pointer or control flow:";
  default: return "The first difference in an atomic's result, which depends on the order of the work-items:";
    // clang-format on
  }
}

// A difference may spread through a barrier, so the earliest ones come first.
std::vector<PartingGroup> group_by_statement(const std::vector<Parting>& partings) {
  std::map<std::pair<Parting::Kind, Id>, PartingGroup> by_statement;
  for (const Parting& parting : partings)
    by_statement[{parting.kind, parting.site}].push_back(&parting);
  std::multimap<std::tuple<Parting::Kind, std::size_t, std::size_t>, PartingGroup> by_time;
  for (auto& [key, group] : by_statement) {
    const Parting* first = std::ranges::min(
        group, {}, [](const Parting* it) { return std::pair(it->phase, it->position); });
    by_time.emplace(std::tuple(first->kind, first->phase, first->position), std::move(group));
  }
  std::vector<PartingGroup> groups;
  groups.reserve(by_time.size());
  for (auto& [time, group] : by_time)
    groups.push_back(std::move(group));
  return groups;
}

// "3 5-9 12", or "0-7,0 3,1" where they have more dimensions.
std::vector<std::string> id_ranges(const Recording& recording, const PartingGroup& group) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < group.size(); first = ++last) {
    while (last + 1 < group.size() && group[last + 1]->work_item == group[last]->work_item + 1 &&
           group[last + 1]->work_item % recording.group_size[0] != 0)
      ++last;
    std::string text = format_sizes(recording.global_id(group[last]->work_item));
    if (last > first)
      text.insert(0, fmt::format("{}-", recording.global_id(group[first]->work_item)[0]));
    ranges.push_back(std::move(text));
  }
  return ranges;
}

std::string statement_text(const Program& program, Id site) {
  const Place& place = program.sites[site].place;
  return format_place(program, place) + "  " +
         std::string(source_line(split(program.files[place.file].text, '\n'), place.line));
}

void list_group(const Recording& a, const PartingGroup& group, std::size_t most_details,
                const PrintLine& print) {
  print("  " + statement_text(a.program, group[0]->site));
  const std::size_t shown = std::min(most_details, group.size());
  for (std::size_t at = 0; at < shown; ++at)
    print(fmt::format("    work-item {}: {}", format_sizes(a.global_id(group[at]->work_item)),
                      group[at]->detail));
  if (shown == group.size())
    return;
  std::string line = fmt::format("    and {} more:", group.size() - shown);
  for (const std::string& range :
       id_ranges(a, {group.begin() + static_cast<std::ptrdiff_t>(shown), group.end()})) {
    if (line.size() + range.size() >= line_width)
      print(std::exchange(line, "     "));
    line += " " + range;
  }
  print(line);
}

std::string verdict_on(const Recording& a, const RecordingComparison& comparison) {
  std::map<std::size_t, Parting::Kind> gravest;
  for (const Parting& parting : comparison.partings)
    gravest[parting.work_item] = parting.kind;
  const std::string all = counted(a.histories.size(), "work-item");
  if (!comparison.endings.empty())
    return fmt::format("The runs {} in their results, though the group's {} {} the same "
                       "recorded values.",
                       comparison.has_unknown_ending ? "may differ" : "differ", all,
                       a.histories.size() == 1 ? "writes" : "write");
  if (gravest.empty())
    return fmt::format("No difference was found in the group's {}.", all);
  std::string counts;
  for (const auto& [kind, words] :
       {std::pair{Parting::Kind::exact, "in an integer, a pointer or control flow"},
        {Parting::Kind::atomic, "at an atomic"},
        {Parting::Kind::float_value, "only in floats"},
        {Parting::Kind::last_bits, "only in the last bits of floats"}})
    if (const auto count =
            std::ranges::count(gravest, kind, &decltype(gravest)::value_type::second))
      counts += fmt::format("{}{} {}", counts.empty() ? "" : "; ", count, words);
  return fmt::format("The runs differ in {} of {}: {}.", gravest.size(), all, counts);
}

} // namespace

void list_partings(const Recording& a, const RecordingComparison& comparison,
                   std::size_t most_details, const PrintLine& print) {
  const PrintLine say = [&](const std::string& line) { print(printable(line)); };
  std::optional<Parting::Kind> kind;
  for (const PartingGroup& group : group_by_statement(comparison.partings)) {
    if (std::exchange(kind, group[0]->kind) != group[0]->kind) {
      say("");
      say(heading_of(group[0]->kind));
    }
    list_group(a, group, most_details, say);
    if (!group[0]->suspect.empty())
      say("    " + group[0]->suspect);
  }
  if (!comparison.endings.empty())
    say("");
  std::ranges::for_each(comparison.endings, say);
  if (!comparison.reordered_atomics.empty()) {
    say("");
    say("These atomics met other old values, as another order gives. The kernel ignores their "
        "results:");
    for (const Id site : comparison.reordered_atomics)
      say("  " + statement_text(a.program, site));
  }
  say("");
  for (const std::string& warning : comparison.warnings)
    say("warning: " + warning);
  if (comparison.cut_short > 0)
    say(fmt::format(
        "warning: the last events of {} lie past a size limit or a fault, and were not compared",
        counted(comparison.cut_short, "work-item")));
  say(verdict_on(a, comparison));
}

} // namespace cldbg::recording
