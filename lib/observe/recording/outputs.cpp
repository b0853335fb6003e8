#include "lib/observe/recording/outputs.hpp"

#include "lib/observe/recording/shared_memory.hpp"
#include "lib/opencl/clc/finite_distance.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <set>

namespace cldbg::recording {
namespace {

using Element = std::pair<std::uint64_t, std::size_t>; // An offset and a size.

// If only the group's atomics change an element, each one's old value is the first or another's new
// one. So a gap in that chain shows another group, even if that has left no trace at the end.
std::vector<Element> broken_atomic_chains(const Recording& recording, Id region,
                                          std::string_view last) {
  const std::string_view first = recording.program.regions[region].first_contents;
  if (recording.first_incomplete_phase || first.empty())
    return {};
  std::map<Element, std::map<std::string_view, std::int64_t>> balances; // New less old values.
  std::vector<bool> has_plain_write(last.size());
  for (const History& history : recording.histories)
    for (const Event& event : history.events) {
      if (!event.changes_region() || event.id != region)
        continue;
      const std::size_t size = event.changed_size();
      if (event.kind == Event::Kind::atomic) {
        auto& balance = balances[{event.offset, size}];
        ++balance[std::string_view(history.bytes).substr(event.data, size)];
        --balance[std::string_view(history.bytes).substr(event.data + size, size)];
      } else {
        std::fill_n(has_plain_write.begin() + static_cast<std::ptrdiff_t>(event.offset), size,
                    true);
      }
    }
  std::vector<Element> broken;
  for (auto& [element, balance] : balances) {
    const auto [offset, size] = element;
    ++balance[first.substr(offset, size)];
    --balance[last.substr(offset, size)];
    const auto plain = has_plain_write.begin() + static_cast<std::ptrdiff_t>(offset);
    if (std::none_of(plain, plain + static_cast<std::ptrdiff_t>(size), std::identity()) &&
        std::ranges::any_of(balance, [](const auto& value) { return value.second != 0; }))
      broken.push_back(element);
  }
  return broken;
}

} // namespace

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
  for (const auto& [offset, size] : broken_atomic_chains(recording, region, last_contents))
    for (std::size_t at = 0; at < size; ++at)
      note(offset + at);
  recording.program.regions[region].changed_by_others = std::move(changed);
}

void note_earlier_groups(Region& buffer, std::string_view first, std::string_view contents) {
  buffer.changed_by_others.resize(contents.size());
  for (std::size_t at = 0; at < contents.size(); ++at)
    if (first[at] != contents[at])
      buffer.changed_by_others[at] = true;
}

} // namespace cldbg::recording
