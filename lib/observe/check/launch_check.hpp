// The host's side of checking one launch. It makes no OpenCL call, so that the runner and a layer
// in a user's program can both use it:
//
//   1. Build definitions() followed by the emitter's text.
//   2. Pass a buffer of bytes() zeros as a further argument, and write start() to its beginning.
//   3. For each of batches(): clear the buffer from groups_start() on, write limits() to its
//      beginning, and launch the whole range.
//   4. Give its first sizeof(Header) bytes to results_of (findings.hpp).
#pragma once

#include "lib/observe/check/device_state.hpp"
#include "lib/observe/check/plan.hpp"
#include "lib/opencl/launch/launch.hpp"

#include <optional>

namespace cldbg::checks {

struct ArgumentShape {
  std::size_t bytes = 0;        // Of a buffer or of __local memory; 0 for a null pointer.
  const void* memory = nullptr; // The same for parameters that get the same buffer or image.
  Sampling sampling = Sampling::anywhere;
};

struct LaunchShape {
  Sizes global, local, offset; // Only the offset may be empty.
  std::vector<ArgumentShape> arguments;
  std::size_t most_bytes = 0; // That the device allows a buffer.
  // What the kernel leaves of the device's __local memory, if that is faster than __global memory.
  std::size_t spare_local_bytes = 0;
  bool is_simulated = false;
};

class LaunchCheck {
public:
  // PLAN must outlive it. Throws Error if the device cannot hold the state of one group.
  LaunchCheck(const Plan& plan, LaunchShape shape);

  std::string definitions() const;
  std::size_t bytes() const { return (groups_start_ + groups_in_batch_ * group_words_) * 8; }
  std::size_t groups_start() const { return groups_start_ * 8; }
  std::size_t batches() const { return (groups_ + groups_in_batch_ - 1) / groups_in_batch_; }
  std::string start() const;
  // A loop is cut off after MOST_TURNS.
  std::string limits(std::size_t batch, std::uint64_t most_turns) const;

  const Plan& plan() const { return plan_; }
  const std::vector<Gap>& gaps() const { return gaps_; }
  std::uint64_t group_of(std::uint64_t who) const { return who >> item_bits_; }
  // The global id; empty for the whole group.
  Sizes work_item(std::uint64_t who) const;

  struct Location {
    std::size_t name;
    AddressSpace space;
    std::size_t offset;
  };
  // What the cell at this word of the buffer stands for.
  Location location_of(std::uint64_t word) const;

private:
  struct Region {
    Shadowed memory;
    std::size_t first_word; // For __local memory, it counts from the start of the group's part.
  };

  void lay_out(bool with_global_cells);
  std::size_t add_region(const Shadowed& memory);

  const Plan& plan_;
  LaunchShape shape_;
  std::vector<KnownArgument> arguments_;
  std::vector<std::size_t> variable_cells_;
  std::vector<Region> regions_;
  std::vector<Gap> gaps_;
  std::size_t groups_ = 1, groups_in_batch_ = 1;
  std::size_t groups_start_ = 0, group_words_ = 0;
  unsigned item_bits_ = 0, group_bits_ = 0;
};

} // namespace cldbg::checks
