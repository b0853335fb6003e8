#include "lib/debug/replay/packets.hpp"

#include <charconv>
#include <cstdio>
#include <fmt/core.h>
#include <numeric>
#include <utility>

namespace cldbg::replay {

// A pipe loses nothing, so checksums are not checked, and nothing is sent twice.
std::optional<std::string> Packets::receive() {
  int letter = 0;
  while ((letter = std::getchar()) != EOF && letter != '$')
    is_interrupted_ |= letter == '\x03';
  std::string packet;
  while ((letter = std::getchar()) != EOF && letter != '#')
    packet += static_cast<char>(letter);
  std::getchar();
  if (std::getchar() == EOF)
    return std::nullopt;
  if (acknowledges_) {
    std::putchar('+');
    std::fflush(stdout);
  }
  acknowledges_ = acknowledges_ && packet != "QStartNoAckMode";
  return packet;
}

void Packets::send(std::string_view text) {
  fmt::print("${}#{:02x}", text, std::accumulate(text.begin(), text.end(), 0U) % 256);
  std::fflush(stdout);
}

bool Packets::take_interrupt() {
  return std::exchange(is_interrupted_, false);
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : bytes)
    text += {digits[byte / 16], digits[byte % 16]};
  return text;
}

std::string from_hex(std::string_view digits) {
  std::string bytes;
  for (; digits.size() >= 2; digits.remove_prefix(2)) {
    unsigned char byte = 0;
    std::from_chars(digits.data(), digits.data() + 2, byte, 16);
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

} // namespace cldbg::replay
