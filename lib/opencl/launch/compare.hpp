#pragma once

#include "lib/opencl/launch/launch.hpp"
#include "lib/opencl/launch/values.hpp"

namespace cldbg {

// A scalar of a buffer that is not as expected.
struct Mismatch {
  std::size_t index; // Of the element.
  std::string path;  // Of the scalar inside it.
  std::string expected;
  std::string seen;
  std::optional<std::uint64_t> ulp; // Between finite floating-point values.
};

// How a buffer differs from its expectation.
struct ValueComparison {
  std::size_t count = 0;       // Elements compared.
  std::size_t mismatches = 0;  // Elements with a wrong scalar.
  std::size_t missed_nans = 0; // Those of them where only an expected NaN is missing.
  std::vector<Mismatch> first;
};

constexpr std::size_t mismatches_shown = 10;

// SEEN has expected.bytes() bytes. Padding is ignored.
ValueComparison compare(const Values& expected, const char* seen, const Tolerance& tolerance);

} // namespace cldbg
