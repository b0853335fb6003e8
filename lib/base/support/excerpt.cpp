#include "lib/base/support/excerpt.hpp"

#include <fmt/core.h>

namespace cldbg {

std::string excerpt(std::string_view text) {
  constexpr std::size_t most = 60;
  std::string shown;
  for (const unsigned char letter : text) {
    const bool inside_character = (letter & 0xc0) == 0x80;
    if (shown.size() >= most + (inside_character ? 4 : 0))
      return shown + "...";
    shown += letter < ' ' ? fmt::format("\\x{:02x}", letter) : std::string(1, char(letter));
  }
  return shown;
}

} // namespace cldbg
