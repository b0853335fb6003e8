// What the emitter of checks (lib/observe/instrument/checks) is asked, and what it tells of the
// code that it has added to one kernel.
#pragma once

#include "lib/observe/check/kinds.hpp"
#include "lib/opencl/source/info.hpp"

namespace cldbg::checks {

struct PlanRequest {
  std::string kernel;
  std::vector<std::string> allowed; // As Allowances takes them.
  bool has_wide_atomics = true;     // Whether the device has cl_khr_int64_base_atomics.
  // Whether buffers may have flags or unwritten bytes, or be shared virtual memory.
  bool knows_buffers = false;
};

// A place where something is checked. The device names it by its number.
struct Site {
  enum class Role {
    other,
    read,
    write,
    fork,        // A condition that decides whether a barrier is reached.
    fork_to_end, // The same, where the way without the barrier ends the kernel.
  };

  // As distances of __cldbg_apart in stamps.cl.
  enum class Scope { sub_group = 1, group, device };

  Kind kind = Kind::invalid_access;
  Role role = Role::other;
  std::string deed;      // What a work-item does that has this fault; an access has none.
  std::size_t bytes = 0; // Of an access.
  SourceLine place;
  SourceLine statement;        // Where a debugger can stop before it.
  Scope scope = Scope::device; // Of an atomic access. Only the device's code needs it.
  auto operator<=>(const Site&) const = default;
};

// A variable, a buffer, or a member or a row of one, as a finding calls it.
struct ObjectName {
  std::string text;
  std::size_t element_size = 0; // 0 if it has no elements.
  auto operator<=>(const ObjectName&) const = default;
};

// Shared memory that has cells (stamps.cl): one for each 1 << SHIFT bytes.
struct Shadowed {
  std::size_t name = 0;
  AddressSpace space = AddressSpace::global;
  std::size_t bytes = 0; // A parameter's size is not known yet.
  unsigned shift = 0;
  bool needs_cells = false; // A buffer that the kernel cannot write needs none.
};

struct Gap {
  Kind kind;
  std::string reason;      // Why it was not checked, or not to the end.
  bool is_allowed = false; // Whether the user wants it so.
};

struct Plan {
  // The device's numbers count from 1 in both, so the first of each is a blank.
  std::vector<Site> sites;
  std::vector<ObjectName> names;
  // For the one at N, the host defines the macros __cldbg_cells_N and __cldbg_shift_N.
  std::vector<Shadowed> variables;
  std::vector<Shadowed> parameters;
  // For shared virtual memory that is no argument. It has no name if no pointer can lead there.
  Shadowed shared_memory;
  std::vector<std::size_t> read_images; // The parameters that are read_only images.
  bool has_group_state = false;         // Besides cells.
  bool knows_sub_groups = false;
  bool has_cells = false;
  bool follows_buffers = false; // Whether the cells say what is unwritten in buffers and images.
  // Whether a launch leaves no trace but in its buffers, and so can be made again.
  bool is_repeatable = true;
  std::vector<Gap> gaps;
};

// For a PlanRequest, a Plan, a CheckedLaunch (findings.hpp) or a Tally (tally.hpp).
template <class T>
std::string encoded(const T& value);
template <class T>
T decoded(std::string_view bytes);

} // namespace cldbg::checks
