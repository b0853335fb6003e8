#include "lib/observe/recording/archive.hpp"

namespace cldbg::recording {

Error damaged_recording(const std::string& cause) {
  return Error("the recording is damaged: " + cause);
}

// LEB128: seven bits in each byte, the lowest first, and the top bit set where more follow.
void Encoder::put_number(std::uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

void Encoder::put(const std::string& text) {
  put_number(text.size());
  bytes += text;
}

void Encoder::put(const std::vector<bool>& bits) {
  put_number(bits.size());
  unsigned byte = 0, filled = 0;
  for (const bool bit : bits) {
    byte |= static_cast<unsigned>(bit) << filled;
    if (++filled == 8) {
      bytes += static_cast<char>(byte);
      byte = filled = 0;
    }
  }
  if (filled > 0)
    bytes += static_cast<char>(byte);
}

std::string_view Decoder::get_bytes(std::uint64_t count) {
  if (count > rest_.size())
    throw damaged_recording("it ends too early");
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

std::uint64_t Decoder::get_number(std::uint64_t most) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(get_bytes(1)[0]);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80 && number <= most)
      return number;
    if (byte < 0x80)
      break;
  }
  throw damaged_recording("a number is out of range");
}

void Decoder::get(std::string& text) {
  text = get_bytes(get_number());
}

void Decoder::get(std::vector<bool>& bits) {
  const std::uint64_t count = get_number();
  const std::string_view packed = get_bytes(count / 8 + (count % 8 != 0));
  bits.resize(count);
  auto bit = bits.begin();
  for (std::size_t at = 0; at < count; ++at, ++bit)
    if (static_cast<unsigned char>(packed[at / 8]) >> at % 8 & 1)
      *bit = true;
}

} // namespace cldbg::recording
