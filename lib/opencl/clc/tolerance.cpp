#include "lib/opencl/clc/tolerance.hpp"

#include <algorithm>
#include <cmath>

namespace cldbg {

std::uint64_t ulp_distance(Scalar scalar, std::uint64_t left, std::uint64_t right) {
  // Numbers of one sign are in the order of their bits. This puts the negative ones below the rest.
  const std::uint64_t sign = std::uint64_t{1} << (8 * size_of(scalar) - 1);
  const auto rank = [&](std::uint64_t bits) {
    return bits & sign ? sign - (bits ^ sign) : sign + bits;
  };
  return std::max(rank(left), rank(right)) - std::min(rank(left), rank(right));
}

bool scalars_match(Scalar scalar, const char* expected, const char* seen,
                   const Tolerance& tolerance) {
  if (std::memcmp(expected, seen, size_of(scalar)) == 0)
    return true;
  const Number wanted = load_number(scalar, expected);
  const Number found = load_number(scalar, seen);
  if (!std::isfinite(wanted) || !std::isfinite(found))
    return std::isnan(wanted) && std::isnan(found);
  if ((tolerance.absolute || tolerance.relative) &&
      std::abs(wanted - found) <=
          tolerance.absolute.value_or(0) + tolerance.relative.value_or(0) * std::abs(wanted))
    return true;
  return tolerance.ulp && is_floating(scalar) &&
         ulp_distance(scalar, load_bits(scalar, expected), load_bits(scalar, seen)) <=
             *tolerance.ulp;
}

} // namespace cldbg
