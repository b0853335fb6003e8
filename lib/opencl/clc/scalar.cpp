#include "lib/opencl/clc/scalar.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_half.h>
#include <array>
#include <cerrno>
#include <cmath>
#include <fmt/core.h>
#include <limits>

namespace cldbg {
namespace {

static_assert(std::numeric_limits<Number>::digits >= 64);

constexpr std::array<std::string_view, 12> names = {"bool",   "char", "uchar", "short",
                                                    "ushort", "int",  "uint",  "long",
                                                    "ulong",  "half", "float", "double"};

// Returns why the number does not fit, or nothing if it was stored.
template <class T>
std::string try_store(Number number, char* place) {
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    if (number != std::trunc(number))
      return "it is not a whole number";
    if (number < Limits::min() || number > Limits::max())
      return fmt::format("it is not from {} to {}", +Limits::min(), +Limits::max());
    store(place, static_cast<T>(number));
  } else {
    const T rounded = static_cast<T>(static_cast<double>(number));
    if (std::isinf(static_cast<double>(rounded)) && !std::isinf(number))
      return "it is too large";
    store(place, rounded);
  }
  return {};
}

std::string try_store(Scalar scalar, Number number, char* place) {
  return with_type(scalar, [&]<class T>(T) { return try_store<T>(number, place); });
}

// Each type has its own reader, as rounding twice can give another value.
Number read_number(Scalar scalar, const char* text, char** stop) {
  if (scalar == Scalar::f32)
    return std::strtof(text, stop);
  return is_floating(scalar) ? std::strtod(text, stop) : std::strtold(text, stop);
}

std::string format_half(Half value) {
  for (int digits = 1;; ++digits) {
    const double shortened =
        std::strtod(fmt::format("{:.{}g}", double(value), digits).c_str(), nullptr);
    if (Half(shortened).bits == value.bits)
      return fmt::format("{}", shortened);
  }
}

} // namespace

Half::Half(double value) : bits(cl_half_from_double(value, CL_HALF_RTE)) {}

Half::operator double() const {
  return cl_half_to_float(bits);
}

std::size_t size_of(Scalar scalar) {
  return with_type(scalar, [](auto zero) { return sizeof zero; });
}

bool is_floating(Scalar scalar) {
  return scalar >= Scalar::f16;
}

bool is_signed_integer(Scalar scalar) {
  return with_type(scalar, []<class T>(T) { return std::is_integral_v<T> && std::is_signed_v<T>; });
}

std::string_view name_of(Scalar scalar) {
  return names[static_cast<std::size_t>(scalar)];
}

Number load_number(Scalar scalar, const char* place) {
  return with_type(scalar, [&]<class T>(T) -> Number { return load<T>(place); });
}

std::uint64_t load_bits(Scalar scalar, const char* place) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, place, size_of(scalar));
  return bits;
}

void store_number(Scalar scalar, Number number, char* place) {
  if (const auto fault = try_store(scalar, number, place); !fault.empty())
    throw Error(fmt::format("{} is no {}: {}", number, name_of(scalar), fault));
}

void parse_scalar(Scalar scalar, std::string_view text, char* place) {
  const std::string terminated(text);
  char* stop = nullptr;
  errno = 0;
  Number number = read_number(scalar, terminated.c_str(), &stop);
  const bool beyond_range = errno == ERANGE;
  const std::string_view suffix = text.substr(stop - terminated.c_str());
  const bool suffix_fits = suffix.empty() || (is_floating(scalar) && suffix.size() == 1 &&
                                              std::string_view("fFhH").find(suffix) != text.npos);
  if (stop == terminated.c_str() || !suffix_fits)
    throw Error(fmt::format("'{}' is not a number", excerpt(text)));

  if (!is_floating(scalar) && (text.starts_with("0x") || text.starts_with("0X"))) {
    const Number modulus = std::ldexp(Number{1}, static_cast<int>(8 * size_of(scalar)));
    if (is_signed_integer(scalar) && number >= modulus / 2 && number < modulus)
      number -= modulus;
  }
  const std::string fault =
      beyond_range && std::isinf(number) ? "it is too large" : try_store(scalar, number, place);
  if (!fault.empty())
    throw Error(fmt::format("'{}' is no {}: {}", excerpt(text), name_of(scalar), fault));
}

Number parse_number(Scalar scalar, std::string_view text) {
  char bytes[8];
  parse_scalar(scalar, text, bytes);
  return load_number(scalar, bytes);
}

std::string format_scalar(Scalar scalar, const char* place) {
  if (is_floating(scalar) && std::isnan(load_number(scalar, place)))
    return "nan";
  return with_type(scalar, [&]<class T>(T) {
    if constexpr (std::is_same_v<T, Half>)
      return format_half(load<T>(place));
    else
      return fmt::format("{}", +load<T>(place));
  });
}

} // namespace cldbg
