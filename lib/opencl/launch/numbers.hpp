#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace cldbg {

// A whole number of at least LEAST, which may end in Ki, Mi or Gi. Errors start with WHAT.
std::size_t parse_count(std::string_view text, std::size_t least, const std::string& what);

// A finite number that is not negative.
double parse_distance(std::string_view text, const std::string& what);

// Throws Error if the product overflows.
std::size_t checked_product(std::size_t left, std::size_t right, const std::string& what);
std::size_t product_of(std::span<const std::size_t> sizes,
                       const std::string& what = "a launch's size");

} // namespace cldbg
