#pragma once

#include "lib/base/support/error.hpp"

#include <cstdint>
#include <string_view>

namespace cldbg {

Error damaged(const std::string& cause);

// The start of a text from a binary, without what would upset a terminal.
std::string shown(std::string_view text);

// Reads little-endian fields, and never past the end. It copies nothing, so no length in a file
// decides how much is allocated. WHAT names the field in the Error for a short file.
class ByteReader {
public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view bytes(std::uint64_t count, std::string_view what);
  std::uint32_t u32(std::string_view what) { return static_cast<std::uint32_t>(number(4, what)); }
  std::uint64_t u64(std::string_view what) { return number(8, what); }
  std::uint64_t number(std::size_t width, std::string_view what);
  // A 32-bit length, and that many bytes.
  std::string_view counted(std::string_view what) { return bytes(u32(what), what); }

  std::size_t left() const { return rest_.size(); }

private:
  std::string_view rest_;
};

// COUNT bytes of WHOLE, from OFFSET.
std::string_view slice(std::string_view whole, std::uint64_t offset, std::uint64_t count,
                       std::string_view what);

// Throws if a binary has more of something than max_binary_entries.
void check_count(std::uint64_t count, std::string_view what);

} // namespace cldbg
