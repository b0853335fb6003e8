#include "lib/opencl/launch/memory_facts.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/launch/numbers.hpp"
#include "lib/opencl/launch/values.hpp"

#include <algorithm>

namespace cldbg {

void replace_part(Stretches& stretches, std::size_t begin, std::size_t end, const Stretches& part) {
  if (begin >= end)
    return;
  for (auto at = stretches.lower_bound(end);
       at != stretches.begin() && std::prev(at)->second > begin;) {
    const auto [first, after] = *--at;
    at = stretches.erase(at);
    if (after > end)
      at = stretches.emplace(end, after).first;
    if (first < begin)
      stretches.emplace(first, begin);
  }
  for (const auto& [first, after] : part)
    stretches.emplace(begin + first, begin + after);
}

Stretches part_of(const Stretches& stretches, std::size_t begin, std::size_t end) {
  Stretches part;
  auto at = stretches.upper_bound(begin);
  if (at != stretches.begin() && std::prev(at)->second > begin)
    --at;
  for (; begin < end && at != stretches.end() && at->first < end; ++at)
    part.emplace_hint(part.end(), std::max(at->first, begin) - begin,
                      std::min(at->second, end) - begin);
  return part;
}

MemoryFacts take_memory_facts(std::string_view& text) {
  MemoryFacts facts;
  if (take_prefix(text, "read_only"))
    facts.access = MemoryFacts::Access::read_only;
  else if (take_prefix(text, "write_only"))
    facts.access = MemoryFacts::Access::write_only;
  if (!take_prefix(text, "unwritten"))
    return facts;
  std::size_t end = 0;
  for (const std::string_view stretch : split(take_field(text), ',')) {
    const auto limits = split(stretch, '-');
    if (limits.size() != 2)
      throw Error("unwritten: '" + excerpt(stretch) + "' is not BEGIN-END");
    const std::size_t begin = parse_count(limits[0], end, "unwritten");
    end = parse_count(limits[1], 0, "unwritten");
    if (end <= begin)
      throw Error("unwritten: '" + excerpt(stretch) + "' does not end after its beginning");
    facts.unwritten.emplace(begin, end);
  }
  return facts;
}

std::string format_memory_facts(const MemoryFacts& facts) {
  constexpr const char* accesses[] = {"", "read_only:", "write_only:"};
  std::string stretches;
  for (const auto& [begin, end] : facts.unwritten)
    stretches += (stretches.empty() ? "" : ",") + std::to_string(begin) + "-" + std::to_string(end);
  return accesses[static_cast<int>(facts.access)] +
         (stretches.empty() ? "" : "unwritten:" + stretches + ":");
}

} // namespace cldbg
