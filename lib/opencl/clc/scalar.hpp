// OpenCL C's scalar types on the host: their text, and conversion between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace cldbg {

// In the order of their conversion rank.
enum class Scalar { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

struct Half {
  Half() = default;
  explicit Half(double value); // Rounds to the nearest.
  operator double() const;
  std::uint16_t bits = 0;
};

// Calls ACTION with a zero of the host's type for SCALAR.
template <class Action>
auto with_type(Scalar scalar, Action action) {
  switch (scalar) {
  // clang-format off
  case Scalar::i8: return action(std::int8_t{});
  case Scalar::boolean:
  case Scalar::u8: return action(std::uint8_t{});
  case Scalar::i16: return action(std::int16_t{});
  case Scalar::u16: return action(std::uint16_t{});
  case Scalar::i32: return action(std::int32_t{});
  case Scalar::u32: return action(std::uint32_t{});
  case Scalar::i64: return action(std::int64_t{});
  case Scalar::u64: return action(std::uint64_t{});
  case Scalar::f16: return action(Half{});
  case Scalar::f32: return action(float{});
  default: return action(double{});
    // clang-format on
  }
}

template <class T>
T load(const char* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class T>
void store(char* place, T value) {
  std::memcpy(place, &value, sizeof value);
}

// Wide enough for every value of every scalar, on the hosts that have OpenCL runtimes.
using Number = long double;

std::size_t size_of(Scalar scalar);
bool is_floating(Scalar scalar);
bool is_signed_integer(Scalar scalar);
std::string_view name_of(Scalar scalar); // "uint"

Number load_number(Scalar scalar, const char* place);
std::uint64_t load_bits(Scalar scalar, const char* place);

// Rounds to a floating type. Throws Error if the type cannot hold the number.
void store_number(Scalar scalar, Number number, char* place);

// Decimal or hexadecimal text, inf or nan. Hexadecimal may set a signed type's top bit.
// Throws Error if it is no number, or the type cannot hold it.
void parse_scalar(Scalar scalar, std::string_view text, char* place);
Number parse_number(Scalar scalar, std::string_view text);

// The shortest text that parse_scalar reads as the same value. It is the one printer of numbers.
std::string format_scalar(Scalar scalar, const char* place);

} // namespace cldbg
