#include "lib/observe/recording/endings.hpp"

#include "lib/base/support/text.hpp"
#include "lib/observe/recording/file.hpp"
#include "lib/observe/recording/outputs.hpp"
#include "lib/observe/recording/playback.hpp"
#include "lib/opencl/launch/numbers.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::recording {
namespace {

// Empty if they lie past the size limit.
std::string_view last_contents_of(const Region& buffer) {
  const bool is_unchanged =
      buffer.last_contents.empty() && buffer.last_checksum == checksum(buffer.first_contents);
  return is_unchanged ? buffer.first_contents : buffer.last_contents;
}

bool is_const(const Region& variable) {
  return (" " + variable.spelling).find(" const ") != std::string::npos &&
         variable.spelling.find('*') == std::string::npos;
}

bool differ_in_padding(const ElementType& type, std::string_view in_a, std::string_view in_b) {
  std::vector<bool> is_padding(type.size, true);
  for (const Leaf& leaf : type.leaves)
    std::fill_n(is_padding.begin() + static_cast<std::ptrdiff_t>(leaf.offset), size_of(leaf.scalar),
                false);
  for (std::size_t at = 0; at < std::min(in_a.size(), in_b.size()); ++at)
    if (in_a[at] != in_b[at] && is_padding[at % type.size])
      return true;
  return false;
}

// A sentence about the first write of an unwritten value where the buffer's endings differ.
std::string find_unwritten_copy(const Recording& a, Id buffer, std::string_view in_a,
                                std::string_view in_b) {
  for (const std::vector<EventPlace>& changes : a.shared_changes)
    for (const EventPlace& change : changes) {
      const History& history = a.histories[change.work_item];
      const Event& event = history.events[change.event];
      for (std::size_t at = 0; event.id == buffer && at < event.changed_size(); ++at) {
        if (history.is_defined[event.data + at] ||
            in_a[event.offset + at] == in_b[event.offset + at])
          continue;
        Playback playback(a, change.work_item);
        while (playback.position() <= change.event)
          playback.next();
        return fmt::format(
            "Work-item {} writes an unwritten value to it at {}.",
            format_sizes(a.global_id(change.work_item)),
            format_place(a.program, a.program.sites[playback.frames().back().site].place));
      }
    }
  return "";
}

} // namespace

void compare_endings(const Recording& a, const Recording& b, const Correspondence& pairs,
                     const Tolerance& tolerance, RecordingComparison& result) {
  std::vector<std::string> unknown;
  for (Id id = 0; id < a.program.regions.size(); ++id) {
    const Region& one = a.program.regions[id];
    if (one.role == Region::Role::program_variable && one.space == AddressSpace::global &&
        !one.is_unused && !is_const(one) && a.histories.size() < product_of(a.global))
      unknown.push_back("what other groups write to " + one.name +
                        " is not recorded, and may differ.");
    if (one.role != Region::Role::argument_memory || one.space != AddressSpace::global)
      continue;
    const Region& other = b.program.regions[pairs.region(id)];
    if (!one.last_checksum || !other.last_checksum) {
      // Version 2 has no endings at all, and a launch with a fault has none that could be trusted.
      (a.has_checks || b.has_checks ? unknown : result.warnings)
          .push_back("how " + one.name + " ends is not recorded in both, and may differ");
      continue;
    }
    const std::string_view in_a = last_contents_of(one), in_b = last_contents_of(other);
    if (in_a.empty() || in_b.empty()) {
      if (one.last_checksum != other.last_checksum)
        unknown.push_back(one.name + " ends with other bytes, which lie past the size limit.");
      continue;
    }
    const ElementType type =
        element_type(a.program.types[one.type]).value_or(builtin_element("uchar"));
    const auto change = compare_outputs(one.name, type, in_b, in_a);
    if (!change && (a.program.converts_pointers || b.program.converts_pointers) &&
        differ_in_padding(type, in_a, in_b))
      unknown.push_back(one.name +
                        " ends with other bytes in the padding of its elements, which the "
                        "kernel may have written through a cast.");
    if (!change || (change->is_only_rounding && change->largest_ulp <= tolerance.ulp))
      continue;
    result.endings.push_back(fmt::format(
        "{} of {} of {} end differently: {}{} (A's value is the first).", change->changed,
        counted(change->elements, "element"), one.name, one.name, change->first));
    const std::string copy = find_unwritten_copy(a, id, in_a, in_b);
    result.endings.push_back(
        "  " +
        (!copy.empty()
             ? copy
             : fmt::format("Record both with --wrote '{}{}'. 'cldbg run --check' finds a race.",
                           one.name, change->first.substr(0, change->first.find(' ')))));
  }
  result.has_unknown_ending = result.endings.empty() && !unknown.empty();
  result.endings.insert(result.endings.end(), unknown.begin(), unknown.end());
}

} // namespace cldbg::recording
