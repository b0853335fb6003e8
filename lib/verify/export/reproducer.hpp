#pragma once

#include "lib/harness/known/cause.hpp"

namespace cldbg::exported {

using When = known::Attempt::When;

// Attempts that run together, and the name of their exported files.
struct Reproducer {
  std::string name;
  std::vector<known::Attempt> attempts;
  std::string source; // The kernel, or the C program. Empty if the commands need no program.
  bool is_plain_c = false;
  bool sets_language = false; // Whether its first commands need OpenCL C, and have no program.
  bool has_test = false;

  std::string source_file() const { return name + (is_plain_c ? ".c" : ".cl"); }
  // "gdb" or "lldb".
  std::string debugger() const;
  // The words that build its program, in the folder of its files.
  std::vector<std::string> build_words() const;
};

// Those of CAUSE. Its reproducer in plain C, if it has one, takes the place of its "try:" lines.
// Their files are called NAME, NAME-2 and so on.
std::vector<Reproducer> reproducers_of(const known::Cause& cause, const std::string& name);

// One command of a session. ATTEMPT is null for a command that only prepares for the next.
struct SessionStep {
  std::string command;
  const known::Attempt* attempt = nullptr;
};

// What a person types into a debugger that was started with no program. They refer to REPRODUCER.
std::vector<SessionStep> steps_of(const Reproducer& reproducer);

} // namespace cldbg::exported
