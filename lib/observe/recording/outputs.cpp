#include "lib/observe/recording/outputs.hpp"

#include "lib/observe/recording/shared_memory.hpp"
#include "lib/opencl/clc/finite_distance.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace cldbg::recording {

std::optional<OutputChange> compare_outputs(const std::string& name, const ElementType& type,
                                            std::string_view plain, std::string_view recorded) {
  if (plain == recorded)
    return std::nullopt;
  OutputChange change = {.name = name, .elements = plain.size() / type.size};
  for (std::size_t index = 0; index < change.elements; ++index) {
    bool differs = false;
    for (const Leaf& leaf : type.leaves) {
      const char* before = &plain[index * type.size + leaf.offset];
      const char* after = &recorded[index * type.size + leaf.offset];
      if (scalars_match(leaf.scalar, before, after, {}))
        continue;
      differs = true;
      if (change.first.empty())
        change.first =
            fmt::format("[{}]{} is {}, not {}", index, leaf.path, format_scalar(leaf.scalar, after),
                        format_scalar(leaf.scalar, before));
      if (const auto distance = finite_distance(leaf.scalar, before, after))
        change.largest_ulp = std::max(change.largest_ulp, *distance);
      else
        change.is_only_rounding = false;
    }
    change.changed += differs;
  }
  return change.changed > 0 ? std::optional(change) : std::nullopt;
}

void note_other_groups(Recording& recording, Id region, std::string_view last_contents) {
  // Only the blocks that the group changes need the slow look at its memory.
  constexpr std::size_t block = 1 << 12;
  std::set<std::size_t> own_blocks;
  for (const auto& phase : recording.shared_changes)
    for (const EventPlace& place : phase)
      if (const Event& event = recording.histories[place.work_item].events[place.event];
          event.id == region)
        for (auto at = event.offset / block; at * block < event.offset + event.changed_size(); ++at)
          own_blocks.insert(at);
  SharedMemory memory(recording, 0);
  memory.advance_to_end();

  const std::string_view first = recording.program.regions[region].first_contents;
  std::vector<bool> changed;
  const auto note = [&](std::size_t at) {
    if (changed.empty())
      changed.resize(last_contents.size());
    changed[at] = true;
  };
  for (std::size_t start = 0; start < last_contents.size(); start += block) {
    const std::string_view last = last_contents.substr(start, block);
    const auto differs_from_first = [&](std::size_t at) {
      return !first.empty() && last[at] != first[start + at];
    };
    if (!own_blocks.contains(start / block)) {
      for (std::size_t at = 0; at < last.size(); ++at)
        if (differs_from_first(at))
          note(start + at);
      continue;
    }
    const Value left = memory.read(region, start, last.size());
    for (std::size_t at = 0; at < last.size(); ++at)
      if ((left.states[at] == ByteState::defined && last[at] != left.bytes[at]) ||
          (left.states[at] == ByteState::not_recorded && differs_from_first(at)))
        note(start + at);
  }
  note_changes(recording.program.regions[region], changed);
}

void note_earlier_groups(Region& buffer, std::string_view first, std::string_view contents) {
  buffer.changed_by_others.resize(contents.size());
  for (std::size_t at = 0; at < contents.size(); ++at)
    if (first[at] != contents[at])
      buffer.changed_by_others[at] = true;
}

void note_changes(Region& buffer, const std::vector<bool>& changed) {
  if (std::ranges::count(changed, true) == 0)
    return;
  buffer.changed_by_others.resize(changed.size());
  for (std::size_t at = 0; at < changed.size(); ++at)
    if (changed[at])
      buffer.changed_by_others[at] = true;
}

} // namespace cldbg::recording
