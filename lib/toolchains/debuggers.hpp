#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cldbg {

struct Debugger {
  std::string name; // What --gdb accepts.
  std::filesystem::path program;
  bool is_lldb = false;
};

// gdb and lldb on PATH, then those of tools/install-toolchains.
std::vector<Debugger> installed_debuggers();

// WANTED is an installed debugger's name, a program on PATH or a path. Throws Error.
Debugger find_debugger(const std::string& wanted);

} // namespace cldbg
