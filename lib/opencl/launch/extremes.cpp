#include "lib/opencl/launch/extremes.hpp"

#include <cmath>

namespace cldbg {
namespace {

template <class Stored>
Extremes typed_extremes(const Numbers& numbers) {
  using Compared = std::conditional_t<std::is_same_v<Stored, Half>, double, Stored>;
  Extremes found;
  Compared least{}, greatest{};
  for (std::size_t element = 0; element < numbers.elements; ++element) {
    const char* place = numbers.bytes + element * numbers.stride + numbers.offset;
    for (std::size_t at = 0; at < numbers.count; ++at, place += sizeof(Stored)) {
      const Compared value = load<Stored>(place);
      if (std::is_floating_point_v<Compared> && std::isnan(value)) {
        found.first_nan = found.nan_count++ == 0 ? element : found.first_nan;
        continue;
      }
      if (!found.least || value < least) {
        least = value;
        found.least = place;
      }
      if (!found.greatest || value > greatest) {
        greatest = value;
        found.greatest = place;
      }
    }
  }
  return found;
}

} // namespace

Extremes extremes_of(const Numbers& numbers) {
  return with_type(numbers.scalar,
                   [&](auto zero) { return typed_extremes<decltype(zero)>(numbers); });
}

BufferSpan span_of(const ElementType& type, std::string_view bytes) {
  BufferSpan span;
  Number least = 0, greatest = 0;
  for (const Leaf& leaf : type.leaves) {
    const Extremes found = extremes_of(
        {leaf.scalar, bytes.data(), bytes.size() / type.size, type.size, leaf.offset, 1});
    span.nan_count += found.nan_count;
    if (!found.least)
      continue;
    if (const Number it = load_number(leaf.scalar, found.least); span.least.empty() || it < least) {
      least = it;
      span.least = format_scalar(leaf.scalar, found.least);
    }
    if (const Number it = load_number(leaf.scalar, found.greatest);
        span.greatest.empty() || it > greatest) {
      greatest = it;
      span.greatest = format_scalar(leaf.scalar, found.greatest);
    }
  }
  return span;
}

} // namespace cldbg
