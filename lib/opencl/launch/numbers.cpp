#include "lib/opencl/launch/numbers.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/text.hpp"

#include <charconv>
#include <cmath>
#include <fmt/core.h>

namespace cldbg {

std::size_t parse_count(std::string_view text, std::size_t least, const std::string& what) {
  text = trim(text);
  std::size_t count = 0;
  const auto [stop, failure] = std::from_chars(text.begin(), text.end(), count);
  if (failure == std::errc::result_out_of_range)
    throw Error(fmt::format("{}: '{}' is too large", what, excerpt(text)));
  const std::string_view unit(stop, text.end());
  const int shift = unit == "Ki" ? 10 : unit == "Mi" ? 20 : unit == "Gi" ? 30 : 0;
  if (failure != std::errc() || (shift == 0 && !unit.empty()) || count < least)
    throw Error(
        fmt::format("{}: '{}' is not a whole number from {} up", what, excerpt(text), least));
  return checked_product(count, std::size_t{1} << shift, what);
}

double parse_distance(std::string_view text, const std::string& what) {
  double distance = 0;
  const auto [stop, failure] = std::from_chars(text.begin(), text.end(), distance);
  if (failure != std::errc() || stop != text.end() || !std::isfinite(distance) || distance < 0)
    throw Error(fmt::format("{}: '{}' is not a number from 0 up", what, excerpt(text)));
  return distance;
}

std::size_t checked_product(std::size_t left, std::size_t right, const std::string& what) {
  std::size_t product = 0;
  if (__builtin_mul_overflow(left, right, &product))
    throw Error(fmt::format("{}: the size {} x {} is too large", what, left, right));
  return product;
}

std::size_t product_of(std::span<const std::size_t> sizes, const std::string& what) {
  std::size_t product = 1;
  for (const std::size_t size : sizes)
    product = checked_product(product, size, what);
  return product;
}

} // namespace cldbg
