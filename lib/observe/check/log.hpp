// The standard error of a runner under Oclgrind: the runner's line before each launch, and then
// Oclgrind's messages about it.
#pragma once

#include "lib/opencl/launch/launch.hpp"

#include <array>
#include <map>
#include <optional>

namespace cldbg::checks {

struct SourceLine {
  std::string file; // Empty where Oclgrind knows none.
  std::size_t line = 0;
  auto operator<=>(const SourceLine&) const = default;
};

// A statement of a kernel's body that holds a barrier or a return.
struct Fork {
  std::string kernel;
  SourceLine start;
  std::size_t last_line = 0;
  bool has_return = false;
};

// What lib/observe/instrument/checked.cpp tells of a program.
struct Layout {
  std::string clang;
  std::map<SourceLine, SourceLine> continued_lines; // Each with the start of its statement.
  std::vector<Fork> forks;
  std::string misjudged_builtin; // One after which Oclgrind errs about uninitialised values.
};
Layout layout_from_json(std::string_view text);

using Id = std::array<std::size_t, 3>;

// Who did something, and where. A race and a divergence have two.
struct Party {
  std::optional<Id> work_item; // As Oclgrind prints it.
  SourceLine place;
  std::string instruction; // In LLVM's assembly.
};

struct Message {
  std::string title;
  std::vector<Party> parties;
};

struct LoggedLaunch {
  std::string kernel;
  std::size_t number = 0; // Its place among the file's launches, from 0.
  Sizes global, local, offset;
  std::vector<std::string> words; // The options that bring "cldbg debug" to this launch.
  Layout layout;
  std::vector<Message> messages;
};

// The runner's line, without its newline. LAUNCH's layout and messages are not used.
std::string announcement_of(const LoggedLaunch& launch, std::string_view layout_json);

struct Log {
  std::vector<LoggedLaunch> launches;
  std::string fatal_error; // The first, at which Oclgrind has given a kernel up.
};
Log read_log(std::string_view text);

} // namespace cldbg::checks
