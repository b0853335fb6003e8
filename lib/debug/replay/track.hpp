// The places at which gdb can find one work-item, in order. A step of one instruction goes from one
// to the next.
#pragma once

#include "lib/debug/replay/skeleton.hpp"

namespace cldbg::replay {

using skeleton::after_call;
using skeleton::within_line;

// One such place, as the skeleton has it.
struct Footprint {
  std::uint32_t piece = 0; // The address of a piece of code, or of a function's entry.
  std::uint32_t offset = 0;
  std::uint32_t events = 0; // How many have happened.
  Id site = 0;              // The last that its function has come to.
  Id call = none;           // The footprint at which that function was called.

  Address pc() const { return Address{piece} + offset; }
  // Where gdb sees a caller that has made its call at this footprint.
  Address return_address() const { return piece + after_call; }
};

struct Track {
  std::vector<Footprint> footprints; // Empty if all its events were left out.
  // The first footprint of each phase, and then the number of footprints.
  std::vector<Id> phase_starts;
  Id first_statement = 0;
  Id last_statement = 0; // The kernel's closing brace, unless events were left out.

  std::size_t phase_count() const { return phase_starts.size() - 1; }
  std::size_t phase_of(Id footprint) const;
};

Track make_track(const recording::Program& program, const recording::History& history,
                 const Skeleton& skeleton);

} // namespace cldbg::replay
