#include "lib/opencl/launch/rounding.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <fmt/core.h>
#include <set>

namespace cldbg {
namespace {

// The median of those that differ. Markers such as FLT_MAX are the same in both, and so do not
// count.
double typical_magnitude(const ElementType& type, std::string_view expected,
                         std::string_view seen) {
  std::vector<double> magnitudes;
  for (std::size_t start = 0; start < expected.size(); start += type.size)
    for (const Leaf& leaf : type.leaves)
      if (const std::size_t at = start + leaf.offset;
          !scalars_match(leaf.scalar, &expected[at], &seen[at], {}))
        if (const Number value = load_number(leaf.scalar, &expected[at]); std::isfinite(value))
          magnitudes.push_back(static_cast<double>(std::abs(value)));
  if (magnitudes.empty())
    return 0;
  const auto median = magnitudes.begin() + (std::ssize(magnitudes) - 1) / 2;
  std::nth_element(magnitudes.begin(), median, magnitudes.end());
  return *median;
}

Tolerance rounding_in(const ElementType& of_one_scalar, std::string_view expected,
                      std::string_view seen) {
  const Scalar scalar = of_one_scalar.leaves[0].scalar;
  if (!is_floating(scalar))
    return {};
  const double relative = size_of(scalar) == 2 ? 1e-2 : size_of(scalar) == 4 ? 1e-4 : 1e-12;
  return {.absolute = relative / 10 * typical_magnitude(of_one_scalar, expected, seen),
          .relative = relative};
}

Values values_in(const ElementType& type, std::string_view bytes) {
  return {type, bytes.size() / type.size,
          [bytes, size = type.size](std::size_t first, std::size_t count, char* place) {
            bytes.copy(place, count * size, first * size);
          }};
}

} // namespace

ResultDifference compare_results(const ElementType& type, std::string_view expected,
                                 std::string_view seen, const Tolerance& given) {
  assert(expected.size() == seen.size());
  const ValueComparison exact = compare(values_in(type, expected), seen.data(), {});
  if (exact.mismatches == 0)
    return {exact};
  ValueComparison worst = {exact.count};
  if (given != Tolerance{}) {
    worst = compare(values_in(type, expected), seen.data(), given);
    return {worst, worst.mismatches < exact.mismatches};
  }
  // Each type of a struct's members rounds in its own way.
  std::set<Scalar> scalars;
  for (const Leaf& leaf : type.leaves)
    scalars.insert(leaf.scalar);
  for (const Scalar scalar : scalars) {
    ElementType part = type;
    std::erase_if(part.leaves, [scalar](const Leaf& it) { return it.scalar != scalar; });
    const ValueComparison found =
        compare(values_in(part, expected), seen.data(), rounding_in(part, expected, seen));
    if (found.mismatches > worst.mismatches)
      worst = found;
  }
  return {worst, worst.mismatches < exact.mismatches};
}

std::string first_differing(const std::string& name, const ValueComparison& comparison) {
  return fmt::format("{}[{}]{}", name, comparison.first.at(0).index, comparison.first[0].path);
}

} // namespace cldbg
