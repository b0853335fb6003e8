#pragma once

#include "lib/observe/recording/comparison.hpp"
#include "lib/observe/recording/correspondence.hpp"
#include "lib/observe/recording/playback.hpp"

namespace cldbg::recording {

// The first of the scalars that differ most gravely.
struct ValueDifference {
  Parting::Kind kind;
  std::size_t index = 0; // Among an event's values.
  std::string path;      // Within that value: ".place.x".
  std::string in_a, in_b;
  std::optional<std::uint64_t> ulp;
};

// Compares the data of the events where the playbacks stand, as far as it is defined in both.
// Pointers are the same if they lead to the same place in the same variable or buffer.
std::optional<ValueDifference> find_difference(const Playback& a, const Playback& b,
                                               const Correspondence& pairs,
                                               const Tolerance& tolerance);

} // namespace cldbg::recording
