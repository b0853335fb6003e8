// For the extension's core/summary.py: Python is too slow for the numbers of a large buffer.
#include "lib/opencl/launch/extremes.hpp"

#include <fmt/core.h>

// "NANS FIRST_NAN LEAST ELEMENT GREATEST ELEMENT", which lasts until the next call. It ends after
// the second word if all are NaNs.
extern "C" [[gnu::visibility("default")]] const char*
cldbg_summarize(const char* scalar_name, const char* bytes, std::size_t elements,
                std::size_t stride, std::size_t offset, std::size_t count) {
  using namespace cldbg;
  static std::string text;
  const bool is_bool = std::string_view(scalar_name) == "bool";
  const Scalar scalar = is_bool ? Scalar::u8 : builtin_element(scalar_name).leaves[0].scalar;
  const Extremes found = extremes_of({scalar, bytes, elements, stride, offset, count});
  text = fmt::format("{} {}", found.nan_count, found.first_nan);
  for (const char* place : {found.least, found.greatest})
    if (place)
      text += fmt::format(" {} {}", format_scalar(scalar, place),
                          static_cast<std::size_t>(place - bytes) / stride);
  return text.c_str();
}
