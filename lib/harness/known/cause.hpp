#pragma once

#include "lib/harness/known/audited.hpp"
#include "lib/harness/known/pattern.hpp"
#include "lib/harness/known/versions.hpp"

#include <array>
#include <optional>

namespace cldbg::known {

enum class Owner { debugger, runtime };

std::string owner_name(Owner owner);

// The values of "kind:", from worst to mildest.
constexpr std::array<std::string_view, 4> kinds = {"wrong answer", "crash", "missing feature",
                                                   "deliberate difference"};

// A "try:" line, which is one command to the debugger, or an "unloadable:" or "audited:" line.
struct Attempt {
  enum class When {
    without_program,
    at_stop,   // In the cause's kernel.
    at_launch, // The kernel never runs, and the answer is all that its program prints.
    in_audit,  // In a kernel of its own.
  };
  std::string command; // At the launch: the program's settings, as "NAME=VALUE NAME=VALUE".
  std::optional<Pattern> wrong; // None if the command only leads up to the next one.
  std::string right;
  VersionCondition versions;
  When when = When::without_program;
  Place place;
  AuditedCheck audited; // Empty, but in an audit.

  // The wrong answer for people: "<optimized out>, or No symbol...". Throws Error.
  std::string wrong_in_words() const;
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

// The lines as a file, indented by their braces.
std::string indented(const std::vector<std::string>& lines);

// A source for the CL_SOURCE runner that has each of PARTS as a block of its own, with one stop.
std::string kernel_source(const std::vector<Kernel>& parts);

// A C program that has the body of PROGRAM in its main function, with one stop.
std::string c_source(const Kernel& program);

// What the files say about one cause. All but its id may be unsaid.
struct Cause {
  std::string id;
  std::vector<std::string> former_ids;
  std::optional<Owner> owner; // The first one that is given.
  std::string kind;
  std::optional<bool> is_particular_to_opencl;
  std::string explanation;           // Sentences, with code in backticks.
  std::vector<std::string> sections; // Of the specifications that give the right answer.
  Kernel kernel;
  std::vector<Attempt> attempts;
  // For a bug report.
  std::string summary;  // One line.
  std::string upstream; // Its number in the owner's bug tracker.
  std::string mend;     // The change to the owner's source that has proved the explanation.
  std::string changes;  // The owner's own tests that a mend would change.
  // A second reproducer, in plain C.
  Kernel c_program;
  std::vector<Attempt> c_attempts;

  // "particular to OpenCL", "not particular to OpenCL", or empty.
  std::string scope() const;
  // The kernel and the commands, with their wrong and right answers, as lines for people. Throws
  // Error for a bad pattern.
  std::string reproducer() const;
};

} // namespace cldbg::known
