#include "lib/opencl/toolchains/debuggers.hpp"

#include "lib/base/process/process.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/toolchains/toolchains.hpp"

#include <algorithm>
#include <cstdlib>

namespace cldbg {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

const DebuggerKind& kind_of(const fs::path& program) {
  for (const DebuggerKind* kind : debugger_kinds())
    if (program.filename().string().starts_with(kind->name))
      return *kind;
  return gdb_kind();
}

// gdb, lldb, or one of them with a version, as in lldb-19.
bool is_debugger_name(std::string_view name) {
  const auto dash = name.find('-');
  return name.substr(0, dash) == kind_of(name).name &&
         (dash == name.npos || name.find_first_not_of("0123456789.", dash + 1) == name.npos);
}

std::vector<fs::path> path_folders() {
  const char* path = std::getenv("PATH");
  std::vector<fs::path> folders;
  for (const auto folder : split(path ? path : "", ':'))
    if (!folder.empty())
      folders.push_back(fs::absolute(folder));
  return folders;
}

// Without these, a GDB that is not installed does not find its own Python modules.
Words build_tree_flags(const fs::path& program, const DebuggerKind& kind) {
  const fs::path data = fs::weakly_canonical(program).parent_path() / kind.data_folder;
  if (kind.data_folder.empty() || !fs::is_directory(data))
    return {};
  return {"-" + std::string(kind.data_folder), data};
}

bool takes_path(std::string_view flag, const DebuggerKind& kind) {
  const auto dashes = std::min(flag.find_first_not_of('-'), flag.size());
  return dashes > 0 && std::ranges::count(kind.path_flags, flag.substr(dashes)) > 0;
}

// A test runs the debugger in a folder of its own.
Words with_absolute_paths(Words flags, const DebuggerKind& kind) {
  bool is_path = false;
  for (std::string& word : flags) {
    const auto equals = word.find('=');
    if (is_path)
      word = fs::current_path() / word;
    else if (equals != word.npos && takes_path(word.substr(0, equals), kind))
      word = word.substr(0, equals + 1) + (fs::current_path() / word.substr(equals + 1)).string();
    is_path = takes_path(word, kind);
  }
  return flags;
}

Debugger debugger_at(const std::string& name, const fs::path& program, const DebuggerKind& kind) {
  return {name, fs::path(name).filename(), fs::absolute(program), build_tree_flags(program, kind),
          &kind};
}

fs::path program_named(const std::string& name) {
  if (const auto program = find_program(name))
    return *program;
  std::string names;
  for (const auto& debugger : installed_debuggers()) {
    if (debugger.name == name)
      return debugger.program;
    names += (names.empty() ? "" : ", ") + debugger.name;
  }
  throw Error("the debugger '" + name + "' was not found; " +
              (names.empty() ? "install one (Debian package: gdb)" : "installed are: " + names));
}

} // namespace

const DebuggerKind& gdb_kind() {
  static const DebuggerKind kind = {.name = "gdb",
                                    .dejagnu_variable = "GDB",
                                    .version_words = {"-nx", "-batch", "-ex", "show version", "-ex",
                                                      "python print('python', 'works')"},
                                    .path_flags = {"D", "data-directory", "d", "directory", "x",
                                                   "command", "ix", "init-command", "eix",
                                                   "early-init-command"},
                                    .data_folder = "data-directory",
                                    .runs_scripts = true,
                                    .uses_boards = true,
                                    .loads_extension = true};
  return kind;
}

const DebuggerKind& lldb_kind() {
  static const DebuggerKind kind = {.name = "lldb",
                                    .dejagnu_variable = "LLDB",
                                    .version_words = {"--version"},
                                    .path_flags = {"s", "source", "S", "source-before-file"}};
  return kind;
}

std::vector<const DebuggerKind*> debugger_kinds() {
  return {&gdb_kind(), &lldb_kind()};
}

Words Debugger::words(const Words& more) const {
  Words all = {program};
  all.insert(all.end(), flags.begin(), flags.end());
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

std::vector<Debugger> installed_debuggers() {
  std::vector<Debugger> debuggers;
  const auto add = [&](const std::string& name, const fs::path& program) {
    if (find_program(program) &&
        std::ranges::find(debuggers, name, &Debugger::name) == debuggers.end())
      debuggers.push_back(debugger_at(name, program, kind_of(program)));
  };
  for (const auto& folder : path_folders())
    for (const auto& file : sorted_entries(folder))
      if (is_debugger_name(file.filename().string()))
        add(file.filename(), file);
  for (const auto& folder : toolchain_folders())
    add(folder.filename(), folder / "bin/gdb");
  return debuggers;
}

Debugger find_debugger(const std::string& command, const DebuggerKind* kind) {
  // The path of a program may have blanks and quotes.
  const Words words = find_program(command) ? Words{command} : split_words(command);
  if (words.empty())
    throw Error("the debugger's name is empty");
  const fs::path program = program_named(words.front());
  Debugger debugger = debugger_at(words.front(), program, kind ? *kind : kind_of(program));
  debugger.command = command;
  for (auto& flag : with_absolute_paths({words.begin() + 1, words.end()}, *debugger.kind))
    debugger.flags.push_back(std::move(flag));
  return debugger;
}

} // namespace cldbg
