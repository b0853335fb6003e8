// The buffer that a checked kernel gets as its last argument. It has a Header, a KnownArgument for
// each parameter, the cells of __global memory, and a part for each group. It starts as zeros but
// for the first two. lib/observe/instrument/checks/findings.cl has the same types.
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
  stray, // No variable or buffer has this address.
  pixel, // FIRST is the coordinate, SECOND the image's size there, and OBJECT the dimension.
  race,  // FIRST is the cell's word in the buffer, and SECOND the other work-item.
  undecided_race,
  fork,
  came, // To the barrier at SITE, after the fork at OTHER_SITE.
  led,  // From the fork at SITE, to the barrier at OTHER_SITE.
  cut,  // FIRST is the number of turns.
};

// The bits of Header::gaps.
enum DeviceGap : std::uint8_t {
  gap_full_log = 1,
  gap_clock = 2,
  gap_sub_groups = 4,
  gap_unlisted_root = 8,
  gap_events = 16,
};

struct Entry {
  std::uint64_t site, other_site, who;
  std::uint64_t fault; // A Fault, and above its 8 bits the object's AddressSpace.
  std::uint64_t object, first, second;
};

// A sampler's note; that of an image is 1 if the kernel can also read it through another parameter.
enum class Sampling : std::uint8_t { anywhere, inside, inside_normalized };

struct KnownArgument {
  std::uint64_t size, cells, shift, note;
};

constexpr std::size_t key_count = 2048;

struct Header {
  std::uint64_t first_group, end_group, most_turns, width, height, groups_start, group_words;
  std::uint32_t is_cut, gaps, entries, unused;
  std::uint32_t keys[key_count], ranks[key_count];
  Entry log[2 * key_count];
};

constexpr std::size_t words_in_cell = 4;
constexpr std::size_t words_before_group_cells = 8;

// Where the cells of __global memory start, in words. A GPU then reads a cell in one piece.
constexpr std::size_t first_global_cell(std::size_t parameters) {
  const std::size_t words = (sizeof(Header) + parameters * sizeof(KnownArgument)) / 8;
  return (words + words_in_cell - 1) / words_in_cell * words_in_cell;
}

constexpr std::size_t words_for(std::size_t bytes, unsigned shift) {
  return ((bytes + (std::size_t{1} << shift) - 1) >> shift) * words_in_cell;
}

} // namespace cldbg::checks
