#include "runner/cli/stops.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/support/cache.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/opencl/toolchains/debuggers.hpp"

#include <algorithm>
#include <cstdio>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cldbg {
namespace {

Words gdb_commands(const StopOptions& options, Words commands) {
  // gdb's own status would only tell whether the last command worked.
  const std::string checked = options.batch ? "cldbg-internal checked " : "";
  if (!options.work_item.empty())
    commands.push_back("cldbg-internal choose " + format_sizes(options.work_item));
  for (const std::string& where : options.breakpoints.empty() ? Words{""} : options.breakpoints)
    commands.push_back(fmt::format("{}cldbg-internal break {}", checked, where));
  if (options.interpreter.empty())
    commands.emplace_back("run");
  if (options.batch)
    commands.emplace_back("cldbg-internal require-stop");
  for (const std::string& command : options.commands)
    commands.push_back(checked + command);
  if (options.batch)
    commands.emplace_back("cldbg-internal finish");
  return commands;
}

} // namespace

void add_stop_options(OptionParser& parser, StopOptions& options, Words& words,
                      const std::string& usual_work_item) {
  std::replace(words.begin(), words.end(), std::string("-ex"), std::string("--ex"));
  parser.option("--break", "WHERE", options.breakpoints,
                "FILE:LINE, a line or a function, and \"if CONDITION\" (the first statement)");
  parser.option(
      "--work-item", "X[,Y[,Z]]",
      [&](const std::string& text) { options.work_item = parse_sizes(text, 0, "--work-item"); },
      "The global id of the work-item to stop in (" + usual_work_item + ")");
  parser.flag("--batch", options.batch, "Leave gdb after the -ex commands");
  parser.option("--ex", "COMMAND", options.commands, "A gdb command for the stop; also -ex");
  parser.option("--gdb", "CMD", options.gdb, "A GDB with Python, by name or path, with any flags");
}

void add_interpreter_option(OptionParser& parser, StopOptions& options) {
  parser.option(
      "--interpreter", "mi|dap",
      [&](const std::string& name) {
        if (name != "dap" && name != "mi" && name != "mi2" && name != "mi3" && name != "mi4")
          throw Error("--interpreter: '" + name + "' is neither mi nor dap");
        options.interpreter = name;
      },
      "Talk to an editor, by GDB/MI or the Debug Adapter Protocol");
}

std::filesystem::path extension_file() {
  return tools_folder() / "cldbg-gdb.py";
}

Process stopping_gdb(const StopOptions& options, const Words& setup, const Words& more) {
  if (options.batch && !options.interpreter.empty())
    throw Error("--interpreter leaves the commands to an editor, so it cannot go with --batch");
  const Debugger debugger = find_debugger(options.gdb);
  if (!debugger.kind->loads_extension)
    throw Error("this command needs GDB, and " + options.gdb + " is LLDB");
  Words words = debugger.words({"-q", "-ix", extension_file()});
  if (options.batch)
    words.emplace_back("-batch");
  if (!options.interpreter.empty())
    words.push_back("--interpreter=" + options.interpreter);
  for (const std::string& command : gdb_commands(options, setup))
    words.insert(words.end(), {"-ex", command});
  words.insert(words.end(), more.begin(), more.end());
  Process gdb = interactive_process(words);
  gdb.environment["CLDBG_BYTECODE_CACHE"] = cache_folder("bytecode");
  if (options.batch)
    gdb.ctrl_c = CtrlC::ends_cldbg;
  return gdb;
}

void relay_output(Process& gdb) {
  if (isatty(STDOUT_FILENO) != 0)
    return;
  gdb.out = Stream::capture;
  gdb.capture_limit = 1;
  gdb.on_out = [](std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  };
  struct stat out = {}, err = {};
  if (fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 &&
      out.st_dev == err.st_dev && out.st_ino == err.st_ino)
    gdb.err = Stream::merge; // The two keep their order.
}

} // namespace cldbg
