#include "lib/toolchains/debuggers.hpp"

#include "lib/process/process.hpp"
#include "lib/support/error.hpp"
#include "lib/support/text.hpp"
#include "lib/toolchains/toolchains.hpp"

#include <algorithm>
#include <cstdlib>

namespace cldbg {
namespace {

namespace fs = std::filesystem;

// gdb, lldb, or one of them with a version, as in lldb-19.
bool is_debugger_name(std::string_view name) {
  const auto dash = name.find('-');
  const auto stem = name.substr(0, dash);
  return (stem == "gdb" || stem == "lldb") &&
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

Debugger debugger_at(const std::string& name, const fs::path& program) {
  return {name, fs::absolute(program), program.filename().string().starts_with("lldb")};
}

} // namespace

std::vector<Debugger> installed_debuggers() {
  std::vector<Debugger> debuggers;
  const auto add = [&](const std::string& name, const fs::path& program) {
    if (find_program(program) &&
        std::ranges::find(debuggers, name, &Debugger::name) == debuggers.end())
      debuggers.push_back(debugger_at(name, program));
  };
  for (const auto& folder : path_folders())
    for (const auto& file : sorted_entries(folder))
      if (is_debugger_name(file.filename().string()))
        add(file.filename(), file);
  for (const auto& folder : toolchain_folders())
    add(folder.filename(), folder / "bin/gdb");
  return debuggers;
}

Debugger find_debugger(const std::string& wanted) {
  if (const auto program = find_program(wanted))
    return debugger_at(wanted, *program);
  std::string names;
  for (const auto& debugger : installed_debuggers()) {
    if (debugger.name == wanted)
      return debugger;
    names += (names.empty() ? "" : ", ") + debugger.name;
  }
  throw Error("the debugger '" + wanted + "' was not found; " +
              (names.empty() ? "install one (Debian package: gdb)" : "installed are: " + names));
}

} // namespace cldbg
