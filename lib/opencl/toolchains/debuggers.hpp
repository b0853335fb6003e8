#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg {

// A row of the table of what differs between debuggers. Their syntax is in the DejaGnu adapters.
struct DebuggerKind {
  std::string_view name;                    // Its programs' names begin so. "--NAME" is its option.
  std::string_view dejagnu_variable;        // The one that chooses its adapter.
  std::vector<std::string> version_words;   // They make it print its version, and end.
  std::vector<std::string_view> path_flags; // Flags whose value is a path, without their dashes.
  std::string_view data_folder; // In a build tree: the folder beside it, and the flag to name it.
  bool runs_scripts = false;    // Whether it can run .exp tests, which are in GDB's syntax.
  bool uses_boards = false;
  bool loads_extension = false; // The one that "cldbg debug" needs.
};

const DebuggerKind& gdb_kind();
const DebuggerKind& lldb_kind();
std::vector<const DebuggerKind*> debugger_kinds();

struct Debugger {
  std::string command; // What --gdb accepts for it.
  std::string name;    // The same without folders and flags.
  std::filesystem::path program;
  std::vector<std::string> flags; // They hold in any current folder.
  const DebuggerKind* kind = &gdb_kind();

  // The program, its flags, and then MORE.
  std::vector<std::string> words(const std::vector<std::string>& more = {}) const;
};

// gdb and lldb on PATH, then those of tools/install-toolchains.
std::vector<Debugger> installed_debuggers();

// What --gdb means in every command. COMMAND is an installed debugger's name, a program on PATH or
// a path, and may go on with flags. Without KIND, the program's name tells it. Throws Error.
Debugger find_debugger(const std::string& command, const DebuggerKind* kind = nullptr);

} // namespace cldbg
