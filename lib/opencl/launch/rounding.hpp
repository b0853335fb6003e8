// Whether two results of one launch, from the same inputs, differ by more than rounding.
//
// Devices may fuse and reorder operations, and their built-in functions differ by some ULPs. A sum
// that cancels has an error in proportion to its terms and not to itself, so a distance in
// proportion to the typical element is accepted too. docs/programs.md has the figures.
#pragma once

#include "lib/opencl/launch/compare.hpp"

namespace cldbg {

struct ResultDifference {
  ValueComparison comparison; // Of the differences that count.
  bool has_others = false;    // Whether there are more, within rounding or the given tolerance.
};

// EXPECTED and SEEN hold as many elements of TYPE. A GIVEN tolerance takes the place of rounding.
ResultDifference compare_results(const ElementType& type, std::string_view expected,
                                 std::string_view seen, const Tolerance& given);

// "u[37].x", for the first of the differences in the buffer NAME.
std::string first_differing(const std::string& name, const ValueComparison& comparison);

} // namespace cldbg
