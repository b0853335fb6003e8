#include "lib/opencl/launch/values.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/launch/data_files.hpp"
#include "lib/opencl/launch/number_list.hpp"
#include "lib/opencl/launch/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>
#include <limits>
#include <map>
#include <memory>

namespace cldbg {
namespace {

using Fields = std::vector<std::string_view>;

// Writes the scalars numbered FIRST, FIRST + STEP, ..., COUNT of them, STRIDE bytes apart.
using Sequence = std::function<void(std::uint64_t first, std::uint64_t step, std::size_t count,
                                    char* place, std::size_t stride)>;

template <class Term>
Sequence sequence_of(Term term) {
  return [term](std::uint64_t index, std::uint64_t step, std::size_t count, char* place,
                std::size_t stride) {
    const Term own = term; // Stores through char* could change a captured copy.
    for (; count > 0; --count, index += step, place += stride)
      store(place, own(index));
  };
}

template <class T>
std::uint64_t integer_field(const Fields& fields, std::size_t at, Scalar scalar, T otherwise) {
  return at < fields.size() ? static_cast<T>(parse_number(scalar, fields[at])) : otherwise;
}

double real_field(const Fields& fields, std::size_t at, double otherwise) {
  return at < fields.size() ? static_cast<double>(parse_number(Scalar::f64, fields[at]))
                            : otherwise;
}

// A compiler may or may not fuse a product and a sum, which changes the rounding. Generated values
// must be the same in every build, so the sequences call fma themselves.
Sequence range_sequence(Scalar scalar, const Fields& fields) {
  return with_type(scalar, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      const auto start = integer_field<T>(fields, 1, scalar, 0);
      const auto step = integer_field<std::int64_t>(fields, 2, Scalar::i64, 1);
      return sequence_of([=](std::uint64_t index) { return T(start + index * step); });
    } else {
      const double start = real_field(fields, 1, 0);
      const double step = real_field(fields, 2, 1);
      return sequence_of([=](std::uint64_t index) { return T(std::fma(index, step, start)); });
    }
  });
}

// Output number INDEX of SplitMix64.
std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

Sequence random_sequence(Scalar scalar, const Fields& fields) {
  const std::uint64_t seed = fields.size() > 1 ? parse_count(fields[1], 0, "the seed") : 0;
  if (fields.size() == 3)
    throw Error("random:N:SEED:LOW needs :HIGH too");
  return with_type(scalar, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      const auto low = integer_field(fields, 2, scalar, std::numeric_limits<T>::min());
      const auto high = integer_field(fields, 3, scalar, std::numeric_limits<T>::max());
      if (T(low) > T(high))
        throw Error("LOW is above HIGH");
      const __uint128_t choices = __uint128_t{high - low} + 1;
      return sequence_of(
          [=](std::uint64_t index) { return T(low + (random_bits(seed, index) * choices >> 64)); });
    } else {
      const double low = real_field(fields, 2, 0);
      const double width = real_field(fields, 3, 1) - low;
      if (!std::isfinite(width) || width < 0)
        throw Error("LOW is above HIGH, or they are not finite");
      constexpr int digits = sizeof(T) == 2 ? 11 : std::numeric_limits<T>::digits;
      return sequence_of([=](std::uint64_t index) {
        const double unit = double(random_bits(seed, index) >> (64 - digits)) / (1ULL << digits);
        return T(std::fma(unit, width, low));
      });
    }
  });
}

std::size_t element_count(std::string_view text, const ElementType& type) {
  const std::size_t count = parse_count(text, 1, "the count");
  checked_product(count, type.size, "the count");
  return count;
}

// Scalars are numbered through the elements, leaving out padding.
Values generated(std::string_view text, std::size_t most_fields, const ElementType& type,
                 Sequence (*make)(Scalar, const Fields&)) {
  const Fields fields = split(text, ':');
  if (fields.size() > most_fields)
    throw Error(fmt::format("':{}' is one field too many", excerpt(fields[most_fields])));
  std::map<Scalar, Sequence> sequences;
  for (const auto& leaf : type.leaves)
    if (!sequences.contains(leaf.scalar))
      sequences[leaf.scalar] = make(leaf.scalar, fields);
  return {type, element_count(fields[0], type),
          [type, sequences, padded = type.has_padding()](std::size_t first, std::size_t count,
                                                         char* place) {
            if (padded)
              std::memset(place, 0, count * type.size);
            const std::size_t width = type.leaves.size();
            for (std::size_t at = 0; at < width; ++at)
              sequences.at(type.leaves[at].scalar)(first * width + at, width, count,
                                                   place + type.leaves[at].offset, type.size);
          }};
}

Values filled(std::string_view text, const ElementType& type) {
  const std::size_t count = element_count(take_field(text), type);
  if (text.empty())
    throw Error("fill:N needs a value, as in fill:16:1");
  const bool is_one_number = text.find_first_of(",; \t\n{}") == text.npos;
  if (!is_one_number)
    return repeating(parse_number_list(text, type), count, type);
  std::string element(type.size, '\0');
  for (const auto& leaf : type.leaves)
    parse_scalar(leaf.scalar, text, &element[leaf.offset]);
  return repeating(element, count, type);
}

} // namespace

std::size_t Values::batch() const {
  return std::max<std::size_t>(1, (std::size_t{64} << 10) / type.size);
}

void Values::write_all(char* place) const {
  for (std::size_t first = 0; first < count; first += batch())
    write(first, std::min(batch(), count - first), place + first * type.size);
}

Values repeating(std::string pattern, std::size_t count, const ElementType& type) {
  while (pattern.size() < 4096)
    pattern += pattern;
  const auto shared = std::make_shared<const std::string>(std::move(pattern));
  return {type, count,
          [shared, size = type.size](std::size_t first, std::size_t many, char* place) {
            std::size_t from = first * size % shared->size();
            for (std::size_t left = many * size; left > 0; from = 0) {
              const std::size_t copied = shared->copy(place, left, from);
              place += copied;
              left -= copied;
            }
          }};
}

bool take_prefix(std::string_view& text, std::string_view word) {
  if (!text.starts_with(word) || !text.substr(word.size()).starts_with(':'))
    return false;
  text.remove_prefix(word.size() + 1);
  return true;
}

std::string_view take_field(std::string_view& text) {
  const auto field = text.substr(0, text.find(':'));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

Values parse_values(std::string_view text, const ElementType& type) {
  if (text.starts_with('@'))
    return read_data_file(text.substr(1), type);
  if (take_prefix(text, "zeros"))
    return repeating(std::string(type.size, '\0'), element_count(text, type), type);
  if (take_prefix(text, "fill"))
    return filled(text, type);
  if (take_prefix(text, "range"))
    return generated(text, 3, type, range_sequence);
  if (take_prefix(text, "random"))
    return generated(text, 4, type, random_sequence);
  if (text.find(':') != text.npos)
    throw Error(fmt::format("'{}:' does not fit here; give numbers, zeros:, fill:, range:, "
                            "random: or @FILE",
                            excerpt(take_field(text))));
  std::string elements = parse_number_list(text, type);
  const std::size_t count = elements.size() / type.size;
  return repeating(std::move(elements), count, type);
}

} // namespace cldbg
