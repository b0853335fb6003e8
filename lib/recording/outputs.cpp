#include "lib/recording/outputs.hpp"

#include "lib/clc/tolerance.hpp"
#include "lib/recording/shared_memory.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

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
      if (is_floating(leaf.scalar) && std::isfinite(load_number(leaf.scalar, before)) &&
          std::isfinite(load_number(leaf.scalar, after)))
        change.largest_ulp =
            std::max(change.largest_ulp, ulp_distance(leaf.scalar, load_bits(leaf.scalar, before),
                                                      load_bits(leaf.scalar, after)));
      else
        change.is_only_rounding = false;
    }
    change.changed += differs;
  }
  return change.changed > 0 ? std::optional(change) : std::nullopt;
}

void note_other_groups(Recording& recording, Id region, std::string_view last_contents) {
  constexpr std::size_t block = 1 << 16;
  SharedMemory memory(recording, 0);
  memory.advance_to_end();
  const std::string& first = recording.program.regions[region].first_contents;
  std::vector<bool> changed;
  for (std::size_t start = 0; start < last_contents.size(); start += block) {
    const std::string_view last = last_contents.substr(start, block);
    const Value left = memory.read(region, start, last.size());
    for (std::size_t at = 0; at < last.size(); ++at) {
      const bool is_unexpected =
          left.states[at] == ByteState::defined && last[at] != left.bytes[at];
      const bool is_unexplained = left.states[at] == ByteState::not_recorded && !first.empty() &&
                                  last[at] != first[start + at];
      if (!is_unexpected && !is_unexplained)
        continue;
      if (changed.empty())
        changed.resize(last_contents.size());
      changed[start + at] = true;
    }
  }
  recording.program.regions[region].changed_by_others = std::move(changed);
}

} // namespace cldbg::recording
