#include "lib/base/support/utf8.hpp"

#include <fmt/core.h>

namespace cldbg {
namespace {

// The length of the first character in bytes, or 0 if it is not printable.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80)
    return (lead >= 0x20 && lead != 0x7f) || lead == '\t' || lead == '\n' ? 1 : 0;
  const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead > 0xf4 || text.size() < length)
    return 0;
  char32_t code = lead & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (next & 0x3f);
  }
  constexpr char32_t least[] = {0, 0, 0xa0, 0x800, 0x10000};
  const bool reserved = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
  return code >= least[length] && code <= 0x10ffff && !reserved ? length : 0;
}

std::size_t printable_prefix(std::string_view text) {
  std::size_t at = 0;
  for (std::size_t length = 1; at < text.size() && length > 0; at += length)
    length = printable_length(text.substr(at));
  return at;
}

} // namespace

bool is_printable(std::string_view text) {
  return printable_prefix(text) == text.size();
}

std::string printable(std::string_view text) {
  std::string shown;
  for (;;) {
    const std::size_t good = printable_prefix(text);
    shown += text.substr(0, good);
    if (good == text.size())
      return shown;
    shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[good]));
    text.remove_prefix(good + 1);
  }
}

} // namespace cldbg
