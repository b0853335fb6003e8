#include "lib/opencl/launch/rounding.hpp"

#include "lib/opencl/launch/extremes.hpp"

#include <algorithm>
#include <cassert>
#include <fmt/core.h>
#include <set>

namespace cldbg {
namespace {

Tolerance rounding_in(const ElementType& of_one_scalar, std::string_view expected) {
  const Scalar scalar = of_one_scalar.leaves[0].scalar;
  if (!is_floating(scalar))
    return {};
  const double relative = size_of(scalar) == 2 ? 1e-2 : size_of(scalar) == 4 ? 1e-4 : 1e-12;
  return {.absolute = relative / 100 * span_of(of_one_scalar, expected).finite_magnitude,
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
        compare(values_in(part, expected), seen.data(), rounding_in(part, expected));
    if (found.mismatches > worst.mismatches)
      worst = found;
  }
  return {worst, worst.mismatches < exact.mismatches};
}

std::string first_differing(const std::string& name, const ValueComparison& comparison) {
  return fmt::format("{}[{}]{}", name, comparison.first.at(0).index, comparison.first[0].path);
}

} // namespace cldbg
