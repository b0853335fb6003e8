#pragma once

#include "lib/opencl/clc/tolerance.hpp"

#include <cmath>

namespace cldbg {

// The ulp_distance of two values in memory. Nothing unless both are floating and finite.
inline std::optional<std::uint64_t> finite_distance(Scalar scalar, const char* left,
                                                    const char* right) {
  if (!is_floating(scalar) || !std::isfinite(load_number(scalar, left)) ||
      !std::isfinite(load_number(scalar, right)))
    return std::nullopt;
  return ulp_distance(scalar, load_bits(scalar, left), load_bits(scalar, right));
}

} // namespace cldbg
