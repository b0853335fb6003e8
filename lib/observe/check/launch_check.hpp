// The layout of the state that checks one launch. The program to build is definitions(), followed
// by the emitter's text. checked_run.hpp makes the launch.
#pragma once

#include "lib/observe/check/device_state.hpp"
#include "lib/observe/check/plan.hpp"
#include "lib/opencl/launch/launch.hpp"
#include "lib/opencl/launch/memory_facts.hpp"

#include <optional>

namespace cldbg::checks {

struct ArgumentShape {
  // Of a buffer, of __local memory, or of a whole allocation of shared virtual memory. An image
  // counts its pixels, and a null pointer has 0.
  std::size_t bytes = 0;
  // The buffer or image that these bytes are a part of, and where they start in it.
  const void* memory = nullptr;
  std::size_t offset = 0;
  std::size_t start = 0; // A pointer to shared virtual memory may point past the first of them.
  MemoryFacts facts;
  Sizes image; // Its sizes, if it is one.
  unsigned sampler_note = 0;
};

struct LaunchShape {
  Sizes global, local, offset; // Only the offset may be empty.
  // After the parameters' comes further shared virtual memory, whose address is its "memory".
  std::vector<ArgumentShape> arguments;
  bool reaches_any_memory = false; // Whether a pointer in a buffer may lead to all of the host's.
  std::size_t most_bytes = 0;      // That the device allows a buffer.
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
  const std::vector<KnownArgument>& known_arguments() const { return arguments_; }
  // A loop is cut off after MOST_TURNS.
  Limits limits(std::size_t batch, std::uint64_t most_turns) const;

  const LaunchShape& shape() const { return shape_; }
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
  // The argument of the parameter with this name, or null.
  const ArgumentShape* argument_named(std::size_t name) const;
  // What the cell at this word of the buffer stands for.
  Location location_of(std::uint64_t word) const;

private:
  struct Region {
    Shadowed memory;
    std::size_t first_word; // For __local memory, it counts from the start of the group's part.
  };

  void lay_out(bool with_global_cells);
  Shadowed memory_of(std::size_t argument) const;
  std::vector<std::size_t> overlapping(std::size_t argument) const;
  void add_shared_cells(const std::vector<std::size_t>& arguments, bool with_global_cells);
  std::size_t take_cells(const Shadowed& memory);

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
