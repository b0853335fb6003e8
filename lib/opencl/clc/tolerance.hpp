// How near two numbers are, and how near they must be.
#pragma once

#include "lib/opencl/clc/scalar.hpp"

#include <optional>

namespace cldbg {

// How many steps between values of the floating type lead from one to the other, given as bits.
// The two zeros are no step apart. Neither may be a NaN.
std::uint64_t ulp_distance(Scalar scalar, std::uint64_t left, std::uint64_t right);

// With none of these, values must be the same.
struct Tolerance {
  std::optional<std::uint64_t> ulp;
  std::optional<double> absolute;
  std::optional<double> relative; // This part of the expected value is added to the absolute one.
  bool operator==(const Tolerance&) const = default;
};

// NaN matches only NaN, and an infinity only itself. Zeros of different sign match only if there
// is a tolerance. A value need meet only one of the two kinds, ULPs or distance.
bool scalars_match(Scalar scalar, const char* expected, const char* seen,
                   const Tolerance& tolerance);

} // namespace cldbg
