#pragma once

#include "lib/observe/recording/recording.hpp"

namespace cldbg::recording {

enum class ByteState : std::uint8_t {
  defined,
  unwritten,    // Also padding, a 3-vector's fourth lane, and a copy of what was unwritten.
  racing,       // Another work-item changes it, with no barrier to say whether before or after.
  not_recorded, // Because of the size limit.
};

// Bytes that are not defined mean nothing.
struct Value {
  std::string bytes;
  std::vector<ByteState> states; // For each byte.

  static Value filled(std::size_t size, ByteState state);
  // The state of the first of these bytes that is not defined, or else "defined".
  ByteState state_of(std::size_t offset, std::size_t size) const;
  Value part(std::size_t offset, std::size_t size) const;
};

// The data of one of the history's events.
Value data_of(const History& history, const Event& event);

struct Pointer {
  enum class Kind { null, into_region, elsewhere };

  Kind kind = Kind::elsewhere;
  Id region = none;
  std::uint64_t offset = 0; // In bytes. It may be the region's size.
  // If another region ends where this one starts, the pointer may have been made from either.
  Id also_end_of = none;
};

} // namespace cldbg::recording
