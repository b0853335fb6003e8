// For the extension's core/summary.py: Python is too slow for the numbers of a large buffer.
#include "lib/opencl/launch/element.hpp"

#include <cmath>
#include <fmt/core.h>

namespace cldbg {
namespace {

// COUNT adjacent scalars at OFFSET in each of the elements.
struct Numbers {
  const char* bytes;
  std::size_t elements, stride, offset, count;
};

template <class Stored>
std::string summary_of(Scalar scalar, const Numbers& numbers) {
  using Compared = std::conditional_t<std::is_same_v<Stored, Half>, double, Stored>;
  struct Extreme {
    Compared value{};
    const char* place = nullptr;
  } least, greatest;
  std::size_t nan_count = 0;
  std::size_t first_nan = 0;
  for (std::size_t element = 0; element < numbers.elements; ++element) {
    const char* place = numbers.bytes + element * numbers.stride + numbers.offset;
    for (std::size_t at = 0; at < numbers.count; ++at, place += sizeof(Stored)) {
      const Compared value = load<Stored>(place);
      if (std::is_floating_point_v<Compared> && std::isnan(value)) {
        first_nan = nan_count++ == 0 ? element : first_nan;
        continue;
      }
      if (!least.place || value < least.value)
        least = {value, place};
      if (!greatest.place || value > greatest.value)
        greatest = {value, place};
    }
  }
  std::string text = fmt::format("{} {}", nan_count, first_nan);
  for (const char* place : {least.place, greatest.place})
    if (place)
      text += fmt::format(" {} {}", format_scalar(scalar, place),
                          static_cast<std::size_t>(place - numbers.bytes) / numbers.stride);
  return text;
}

} // namespace
} // namespace cldbg

// "NANS FIRST_NAN LEAST ELEMENT GREATEST ELEMENT", which lasts until the next call. It ends after
// the second word if all are NaNs.
extern "C" [[gnu::visibility("default")]] const char*
cldbg_summarize(const char* scalar_name, const char* bytes, std::size_t elements,
                std::size_t stride, std::size_t offset, std::size_t count) {
  using namespace cldbg;
  static std::string text;
  const bool is_bool = std::string_view(scalar_name) == "bool";
  const Scalar scalar = is_bool ? Scalar::u8 : builtin_element(scalar_name).leaves[0].scalar;
  text = with_type(scalar, [&](auto zero) {
    return summary_of<decltype(zero)>(scalar, {bytes, elements, stride, offset, count});
  });
  return text.c_str();
}
