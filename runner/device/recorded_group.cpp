#include "runner/device/recorded_group.hpp"

#include "lib/opencl/launch/numbers.hpp"
#include "lib/opencl/launch/work_item.hpp"

#include <algorithm>

namespace cldbg {
namespace {

Sizes group_counts(const Range& range) {
  Sizes counts;
  for (std::size_t at = 0; at < range.global.size(); ++at)
    counts.push_back((range.global[at] - 1) / range.local[at] + 1);
  return counts;
}

// Assembler and __local memory are often volatile, and neither shows another group's writes.
bool may_have_volatile_buffer(std::string_view text) {
  constexpr std::string_view word = "volatile";
  for (std::size_t at = 0; (at = text.find(word, at)) != text.npos; at += word.size()) {
    const std::string_view before = text.substr(0, at), after = text.substr(at + word.size());
    if (!before.ends_with("local ") && !before.ends_with("asm ") && !before.ends_with("__asm__ ") &&
        !after.starts_with(" local ") && !after.starts_with(" __local "))
      return true;
  }
  return false;
}

} // namespace

std::size_t count_groups(const Range& range) {
  return product_of(group_counts(range));
}

void choose_group(recording::Recording& recording, const Range& range, Sizes work_item) {
  const std::size_t dimensions = range.global.size();
  recording.global = range.global;
  recording.local = range.local;
  recording.offset = range.offset;
  recording.offset.resize(dimensions);
  if (work_item.empty())
    work_item = recording.offset;
  check_work_item(work_item, {{.global = range.global, .offset = range.offset}});
  work_item.resize(dimensions);
  recording.group_origin.clear();
  recording.group_size.clear();
  for (std::size_t at = 0; at < dimensions; ++at) {
    const std::size_t place = work_item[at] - recording.offset[at];
    const std::size_t start = place - place % range.local[at];
    recording.group_origin.push_back(recording.offset[at] + start);
    recording.group_size.push_back(std::min(range.local[at], range.global[at] - start));
  }
  recording.chosen = recording.find_work_item(work_item).value();
}

std::uint64_t number_of_group(const recording::Recording& recording, const Range& range) {
  const Sizes counts = group_counts(range);
  std::uint64_t number = 0;
  for (std::size_t at = counts.size(); at-- > 0;)
    number =
        number * counts[at] + (recording.group_origin[at] - recording.offset[at]) / range.local[at];
  return number;
}

// It can wait only in a loop that looks at an atomic or a volatile value.
bool may_wait_for_groups(const recording::LogPlan& plan) {
  const std::string& text = plan.program.text;
  const auto looks = [](const recording::Point& it) {
    return it.is_result_used && it.space != AddressSpace::local;
  };
  const bool has_loop =
      text.find("goto") != text.npos ||
      std::ranges::count(plan.program.sites, recording::Site::Kind::loop_condition,
                         &recording::Site::kind) > 0;
  return has_loop && (may_have_volatile_buffer(text) || text.find("atomic_load") != text.npos ||
                      std::ranges::any_of(plan.points, looks));
}

} // namespace cldbg
