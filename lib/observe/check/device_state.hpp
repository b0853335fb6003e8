// The buffer that a checked kernel gets as its last argument. It has a Header, a KnownArgument for
// each argument, the cells of __global memory, and a part for each group.
// lib/observe/instrument/checks/findings.cl has the same types.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cldbg::checks {

enum class Fault : std::uint8_t {
  plain, // The site says all.
  // FIRST is the offset in the object, and SECOND the object's size.
  outside,
  misaligned,
  dead,
  banned, // By the flags of the buffer.
  stray,  // No variable or buffer has this address.
  pixel,  // FIRST is the coordinate, SECOND the image's size there, and OBJECT the dimension.
  race,   // FIRST is the cell's word in the buffer, and SECOND the other work-item.
  undecided_race,
  fork,
  came, // To the barrier at SITE, after the fork at OTHER_SITE.
  led,  // From the fork at SITE, to the barrier at OTHER_SITE.
  cut,  // FIRST is the number of turns, and SECOND those of the work-item before the loop.
};

// The bits of Header::gaps.
enum DeviceGap : std::uint8_t {
  gap_full_log = 1,
  gap_clock = 2,
  gap_sub_groups = 4,
  gap_unlisted_root = 8,
  gap_events = 16,
  gap_scope = 32,
};

struct Entry {
  std::uint64_t site, other_site, who;
  std::uint64_t fault; // A Fault, and above its 8 bits the object's AddressSpace.
  std::uint64_t object, first, second;
};

// The bits of KnownArgument::note. Above them, an image's note has its first cell, and a
// buffer's has the argument's number, from 1.
enum Note : std::uint8_t {
  note_stays_inside = 1, // A sampler that neither clamps nor repeats.
  note_is_normalized = 2,
  note_is_also_read = 4, // An image that the kernel gets for reading through another parameter.
  note_bans_reads = 8,
  note_bans_writes = 16,
};
constexpr unsigned note_bits = 8;

constexpr unsigned sampler_note(bool stays_inside, bool is_normalized) {
  return (stays_inside ? note_stays_inside : 0) | (is_normalized ? note_is_normalized : 0);
}

struct KnownArgument {
  std::uint64_t size, cells, shift, note;
  std::uint64_t start;      // Where the pointer points in its root.
  std::uint64_t address;    // Of shared virtual memory.
  std::uint64_t is_written; // The device sets it, if it knows buffers.
};

constexpr std::size_t key_count = 2048;

struct Limits {
  std::uint64_t first_group, end_group, most_turns, width, height, groups_start, group_words;
  std::uint64_t arguments;
};

struct Header {
  Limits limits;
  std::uint32_t is_cut, gaps, entries, unused;
  std::uint32_t keys[key_count], ranks[key_count];
  Entry log[2 * key_count];
};

constexpr std::size_t words_in_cell = 4;
// The first word of a cell of __global memory that nothing has written (stamps.cl).
constexpr std::uint64_t unwritten_stamp = 2;
constexpr std::size_t words_before_group_cells = 8;

// Where the cells of __global memory start, in words. A GPU then reads a cell in one piece.
constexpr std::size_t first_global_cell(std::size_t arguments) {
  const std::size_t words = (sizeof(Header) + arguments * sizeof(KnownArgument)) / 8;
  return (words + words_in_cell - 1) / words_in_cell * words_in_cell;
}

constexpr std::size_t words_for(std::size_t bytes, unsigned shift) {
  return ((bytes + (std::size_t{1} << shift) - 1) >> shift) * words_in_cell;
}

} // namespace cldbg::checks
