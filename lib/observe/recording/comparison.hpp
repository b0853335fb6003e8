// Where two recordings of one work-group part. They are called A and B.
#pragma once

#include "lib/observe/recording/listing.hpp"

#include <set>

namespace cldbg::recording {

// Floats that are at most this many representable values apart differ only in their last bits.
constexpr std::uint64_t last_bits_ulp = 64;

struct Parting {
  // A work-item has at most one of each, in this order. One of the last two ends its comparison.
  enum class Kind {
    last_bits,
    float_value,
    exact,  // An integer, a pointer, the place of a write, or the next statement.
    atomic, // The kernel uses what an atomic returned, and that differs.
  };

  Kind kind;
  std::size_t work_item;
  std::size_t phase, position; // The barriers and the events before it.
  Id site;                     // A's statement.
  std::string detail;          // "q is 13 in A and 12.999999 in B (1 ULP)"
  std::string suspect;         // A race or an unwritten value that may be the cause, as a sentence.
};

struct RecordingComparison {
  std::vector<Parting> partings; // By work-item.
  // A's statements whose atomics met other old values than B's, though the kernel ignores those.
  std::set<Id> reordered_atomics;
  std::size_t cut_short = 0; // Work-items whose events end early, before they part.
  // If no work-item parts: the lines that say which buffers end differently all the same, and why.
  std::vector<std::string> endings;
  bool has_unknown_ending = false; // A buffer's checksums differ, and its bytes are not there.
  std::vector<std::string> warnings;
};

// Throws Error if they are of different kernels, launches, groups or inputs.
RecordingComparison compare_recordings(const Recording& a, const Recording& b,
                                       const Tolerance& tolerance);

// The partings, gathered by their statements. Each statement has the values of at most
// MOST_DETAILS work-items.
void list_partings(const Recording& a, const RecordingComparison& comparison,
                   std::size_t most_details, const PrintLine& print);

} // namespace cldbg::recording
