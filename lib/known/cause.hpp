#pragma once

#include "lib/known/pattern.hpp"
#include "lib/known/versions.hpp"

#include <array>
#include <optional>

namespace cldbg::known {

enum class Owner { debugger, runtime };

std::string owner_name(Owner owner);

// The values of "kind:", from worst to mildest.
constexpr std::array<std::string_view, 3> kinds = {"wrong answer", "crash", "missing feature"};

// A "try:" line: one command to the debugger.
struct Attempt {
  std::string command;
  std::optional<Pattern> wrong; // None if the command only leads up to the next one.
  std::string right;
  VersionCondition versions;
  bool at_stop =
      false; // Whether it is given at the stop in the cause's kernel, or with no program.
  Place place;
};

// The lines of a kernel that shows a cause. The debugger stops on the line of the body that ends
// in stop_mark, or else after the body.
struct Kernel {
  std::vector<std::string> definitions, body;

  bool empty() const { return definitions.empty() && body.empty(); }
  // The size of its work-groups: 4 if it has a barrier, and else 1.
  int local_size() const;
};

constexpr std::string_view stop_mark = "/* stop */";

// A source for the CL_SOURCE runner that has each of PARTS as a block of its own, with one stop.
std::string kernel_source(const std::vector<Kernel>& parts);

// What the files say about one cause. All but its id may be unsaid.
struct Cause {
  std::string id;
  std::vector<std::string> former_ids;
  std::optional<Owner> owner; // The first one that is given.
  std::string kind;
  std::optional<bool> is_particular_to_opencl;
  std::string explanation; // Sentences, with code in backticks.
  Kernel kernel;
  std::vector<Attempt> attempts;

  bool is_named(std::string_view name) const;
  // "particular to OpenCL", "not particular to OpenCL", or empty.
  std::string scope() const;
  // The kernel and the commands, with their wrong and right answers, as lines for people. Throws
  // Error for a bad pattern.
  std::string reproducer() const;
};

} // namespace cldbg::known
