#include "lib/opencl/binary/byte_reader.hpp"

#include "lib/base/support/utf8.hpp"
#include "lib/opencl/binary/container.hpp"

#include <algorithm>

namespace cldbg {

Error damaged(const std::string& cause) {
  return Error("truncated or corrupt: " + cause);
}

std::string shown(std::string_view text) {
  constexpr std::size_t most = 300;
  return printable(text.substr(0, most)) + (text.size() > most ? "..." : "");
}

std::string_view slice(std::string_view whole, std::uint64_t offset, std::uint64_t count,
                       std::string_view what) {
  const std::uint64_t left = whole.size() - std::min<std::uint64_t>(offset, whole.size());
  if (count > left || offset > whole.size())
    throw damaged(shown(what) + " needs " + std::to_string(count) + " bytes, but only " +
                  std::to_string(left) + " are left");
  return whole.substr(offset, count);
}

std::string_view ByteReader::bytes(std::uint64_t count, std::string_view what) {
  const std::string_view taken = slice(rest_, 0, count, what);
  rest_.remove_prefix(taken.size());
  return taken;
}

std::uint64_t ByteReader::number(std::size_t width, std::string_view what) {
  const std::string_view field = bytes(width, what);
  std::uint64_t value = 0;
  for (auto byte = field.rbegin(); byte != field.rend(); ++byte)
    value = value << 8 | static_cast<unsigned char>(*byte);
  return value;
}

void check_count(std::uint64_t count, std::string_view what) {
  if (count > max_binary_entries)
    throw damaged("it claims " + std::to_string(count) + " " + std::string(what) +
                  "; the limit is " + std::to_string(max_binary_entries));
}

} // namespace cldbg
