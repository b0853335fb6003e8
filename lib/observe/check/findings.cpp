#include "lib/observe/check/findings.hpp"

#include <algorithm>
#include <cstdint>
#include <fmt/core.h>
#include <set>

namespace cldbg::checks {
namespace {

constexpr std::string_view own_file = "<cldbg>";

bool has(const Message& message, std::string_view words) {
  return message.title.find(words) != std::string::npos;
}

bool stores(const Party& party) {
  return party.instruction.starts_with("store ");
}

// For a struct's copy, the title names the memory that is read.
bool writes_to_local(const Message& message) {
  const std::string& instruction = message.parties[0].instruction;
  if (instruction.find("@llvm.memcpy.") != std::string::npos)
    return instruction.find("@llvm.memcpy.p3") != std::string::npos;
  return has(message, " to local ");
}

// Oclgrind follows a value through __local memory, and reports it again where it is used.
bool is_harmless(const Message& message) {
  return (has(message, "value written") && writes_to_local(message)) ||
         (kind_of(message) == Kind::uninitialised && message.parties[0].place.file == own_file);
}

bool writes(const Message& message) {
  return stores(message.parties[0]) || message.title.starts_with("Invalid write");
}

// The word after LABEL in the title.
std::string word_after(const Message& message, std::string_view label) {
  const std::size_t start = message.title.find(label) + label.size();
  return message.title.substr(start, message.title.find(' ', start) - start);
}

std::uint64_t address_in(const Message& message) {
  return std::stoull(word_after(message, "address "), nullptr, 16);
}

// An address is a buffer's number, and below it an offset that may have run below zero.
std::int64_t offset_in(const Message& message) {
  const int number_bits = has(message, " private ") ? 32 : 16;
  return static_cast<std::int64_t>(address_in(message) << number_bits) >> number_bits;
}

std::string description_of(const Message& message) {
  const char* verb = writes(message) ? "writes" : "reads";
  if (has(message, " of size ") && address_in(message) == 0)
    return fmt::format("{} through a null pointer", verb);
  if (has(message, " of size "))
    return fmt::format("{} out of bounds: {} bytes at offset {} in __{} memory", verb,
                       word_after(message, "size "), offset_in(message),
                       word_after(message, " at "));
  if (has(message, "static array size"))
    return fmt::format("{} out of bounds: index {} of an array of {}", verb,
                       std::stol(word_after(message, "Index (")),
                       std::stol(word_after(message, "size (")));
  if (has(message, "aligned"))
    return "uses a pointer that is not aligned to its type";
  if (has(message, "data race"))
    return fmt::format("has a {} race in __{} memory",
                       has(message, "Read-write") ? "read-write" : "write-write",
                       word_after(message, " at "));
  if (has(message, "value written"))
    return "writes an uninitialised value to __global memory";
  if (has(message, "Uninitialized address") || has(message, "uninitialized index"))
    return "uses an uninitialised address or index";
  if (has(message, "Controlflow"))
    return "uses an uninitialised value in a condition, or passes it to a built-in function";
  if (has(message, "(barrier)"))
    return "reaches a barrier that not all of its group reach alike";
  if (has(message, "(async copy)"))
    return "starts an asynchronous copy that not all of its group start alike";
  return "makes Oclgrind report: " + message.title;
}

Id in_three(const Sizes& sizes, std::size_t otherwise) {
  Id id = {otherwise, otherwise, otherwise};
  std::ranges::copy(sizes, id.begin());
  return id;
}

// For a race, Oclgrind keeps only one number for an id, and forgets the offset in taking it apart.
Id true_id_in_race(const Id& printed, const LoggedLaunch& launch) {
  const Id size = in_three(launch.global, 1), offset = in_three(launch.offset, 0);
  const auto number = [&](const Id& id) { return id[0] + size[0] * (id[1] + size[1] * id[2]); };
  const std::size_t at = number(printed) - number(offset);
  return {offset[0] + at % size[0], offset[1] + at / size[0] % size[1],
          offset[2] + at / (size[0] * size[1])};
}

Id first_of_group(const Id& work_item, const LoggedLaunch& launch) {
  const Id size = in_three(launch.local, 1), offset = in_three(launch.offset, 0);
  Id first = work_item;
  for (std::size_t at = 0; at < first.size(); ++at)
    first[at] -= (first[at] - offset[at]) % size[at];
  return first;
}

// With true ids, and with the one that the finding is about first.
std::vector<Party> parties_of(const Message& message, const LoggedLaunch& launch) {
  std::vector<Party> parties = message.parties;
  for (Party& party : parties) {
    if (party.work_item && kind_of(message) == Kind::race)
      party.work_item = true_id_in_race(*party.work_item, launch);
    if (party.place.file == own_file)
      party.place = {};
  }
  if (parties.size() < 2)
    return parties;
  // Work-items run in order, so the "previous" ones start with the group's first.
  if (has(message, "(barrier)") && parties[0].work_item)
    parties[1].work_item = first_of_group(*parties[0].work_item, launch);
  const bool prefers_second =
      kind_of(message) == Kind::divergence || (stores(parties[0]) && !stores(parties[1]));
  if (parties[0].place.line == 0 ||
      (prefers_second && parties[1].place.line != 0 && parties[1].work_item))
    std::swap(parties[0], parties[1]);
  return parties;
}

// PoCL leads a whole group the way of one work-item, and so may never get to the barrier.
SourceLine fork_before(const SourceLine& barrier, const LoggedLaunch& launch) {
  std::vector<Fork> forks = launch.layout.forks;
  std::erase_if(forks, [&](const Fork& it) { return it.kernel != launch.kernel; });
  const auto holds_barrier = [&](const Fork& it) {
    return it.start.file == barrier.file && it.start.line <= barrier.line &&
           barrier.line <= it.last_line;
  };
  const bool is_in_kernel = std::ranges::any_of(forks, holds_barrier);
  for (const Fork& fork : forks)
    if (!is_in_kernel || fork.has_return || holds_barrier(fork))
      return fork.start;
  return barrier;
}

Finding finding_of(const Message& message, const std::vector<Party>& parties,
                   const LoggedLaunch& launch) {
  const auto culprit_of = [&](const Party& party) {
    Culprit culprit = {party.place};
    if (party.work_item)
      culprit.work_item.assign(party.work_item->begin(),
                               party.work_item->begin() + launch.global.size());
    return culprit;
  };
  Finding finding = {.kind = kind_of(message),
                     .description = description_of(message),
                     .culprit = culprit_of(parties[0]),
                     .stop = parties[0].place,
                     .kernel = launch.kernel,
                     .launch = launch.number,
                     .launch_words = launch.words};
  if (parties.size() > 1)
    finding.other = culprit_of(parties[1]);
  const auto& continued = launch.layout.continued_lines;
  if (has(message, "(barrier)"))
    finding.stop = fork_before(finding.stop, launch);
  else if (const auto start = continued.find(finding.stop); start != continued.end())
    finding.stop = start->second;
  return finding;
}

class Collector {
public:
  void add(const LoggedLaunch& launch) {
    diverged_.clear();
    troubled_.clear();
    // Oclgrind reports a race only after the reads of uninitialised values that it has caused.
    for (const bool takes_values : {false, true})
      for (const Message& message : launch.messages)
        if ((kind_of(message) == Kind::uninitialised) == takes_values && !is_harmless(message))
          add(message, launch);
  }

  Findings findings;

private:
  void add(const Message& message, const LoggedLaunch& launch) {
    const Kind kind = kind_of(message);
    const std::vector<Party> parties = parties_of(message, launch);
    const std::optional<Id> work_item = parties[0].work_item;
    const auto group = work_item ? std::optional(first_of_group(*work_item, launch)) : std::nullopt;
    if (kind == Kind::uninitialised && (troubled_.contains(group) || troubled_.contains({}))) {
      findings.has_doubtful_values = true;
      return;
    }
    // Once its barriers are out of step, a group's further races and divergences follow from that.
    const bool has_diverged = group ? diverged_.contains(group) : !diverged_.empty();
    if ((kind == Kind::race || kind == Kind::divergence) && has_diverged)
      return;
    if (kind == Kind::divergence)
      diverged_.insert(group);
    if (kind != Kind::uninitialised)
      troubled_.insert(group);
    std::set<SourceLine> places;
    for (const Party& party : parties)
      places.insert(party.place);
    if (seen_.emplace(kind, kind == Kind::invalid_access && writes(message), places).second)
      findings.list.push_back(finding_of(message, parties, launch));
  }

  std::set<std::tuple<Kind, bool, std::set<SourceLine>>> seen_;
  std::set<std::optional<Id>> diverged_, troubled_; // Groups, by their first work-items.
};

} // namespace

Kind kind_of(const Message& message) {
  if (has(message, "ninitialized"))
    return Kind::uninitialised;
  if (has(message, "data race"))
    return Kind::race;
  if (has(message, "divergence") || has(message, "wait"))
    return Kind::divergence;
  return Kind::invalid_access;
}

Findings findings_in(const Log& log) {
  Collector collector;
  for (const LoggedLaunch& launch : log.launches)
    collector.add(launch);
  return collector.findings;
}

} // namespace cldbg::checks
