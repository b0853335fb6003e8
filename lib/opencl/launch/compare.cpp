#include "lib/opencl/launch/compare.hpp"

#include "lib/opencl/clc/finite_distance.hpp"

#include <algorithm>
#include <cmath>

namespace cldbg {
namespace {

void compare_element(const ElementType& type, std::size_t index, const char* expected,
                     const char* seen, const Tolerance& tolerance, ValueComparison& result) {
  bool is_wrong = false;
  bool misses_only_nans = true;
  for (const auto& leaf : type.leaves) {
    const char* wanted = expected + leaf.offset;
    const char* found = seen + leaf.offset;
    if (scalars_match(leaf.scalar, wanted, found, tolerance))
      continue;
    is_wrong = true;
    misses_only_nans &= std::isnan(load_number(leaf.scalar, wanted));
    if (result.first.size() == mismatches_shown)
      continue;
    result.first.push_back({index, leaf.path, format_scalar(leaf.scalar, wanted),
                            format_scalar(leaf.scalar, found),
                            finite_distance(leaf.scalar, wanted, found)});
  }
  result.mismatches += is_wrong;
  result.missed_nans += is_wrong && misses_only_nans;
}

} // namespace

ValueComparison compare(const Values& expected, const char* seen, const Tolerance& tolerance) {
  ValueComparison result{expected.count};
  const std::size_t size = expected.type.size;
  std::string wanted(expected.batch() * size, '\0');
  for (std::size_t first = 0; first < expected.count; first += expected.batch()) {
    const std::size_t count = std::min(expected.batch(), expected.count - first);
    expected.write(first, count, wanted.data());
    if (std::memcmp(wanted.data(), seen + first * size, count * size) == 0)
      continue;
    for (std::size_t at = 0; at < count; ++at)
      compare_element(expected.type, first + at, &wanted[at * size], seen + (first + at) * size,
                      tolerance, result);
  }
  return result;
}

} // namespace cldbg
