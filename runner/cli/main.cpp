#include "lib/base/support/error.hpp"
#include "lib/base/support/output.hpp"
#include "runner/cli/commands.hpp"

#include <fmt/core.h>

namespace cldbg {
namespace {

struct Command {
  std::string_view name;
  int (*run)(const Words&);
  std::string_view summary;
};

struct CommandGroup {
  std::string_view heading;
  std::vector<Command> commands;
};

const CommandGroup command_groups[] = {
    {"To test debuggers and runtimes:",
     {{"doctor", doctor_command, "Show what is installed, what works, and what to do"},
      {"test", test_command, "Run debugger tests"},
      {"audit", audit_command, "Hold a debugger to what the device says each variable held"},
      {"crosscheck", crosscheck_command, "Find expressions that the debugger gets wrong"},
      {"compare", compare_command, "List how two test runs, or two recordings, differ"},
      {"report", report_command, "Merge test runs into one report"},
      {"export", export_command, "Write a test for GDB's own testsuite, and a bug report"}}},
    {"To debug kernels:",
     {{"run", run_command,
       "Launch a kernel and check its results; --check finds races and bad accesses"},
      {"debug", debug_command, "Stop in a kernel under gdb, at one work-item"},
      {"capture", capture_command, "Save a program's launches as files that cldbg repeats"},
      {"record", record_command, "Record what a work-group does, statement by statement"},
      {"replay", replay_command, "Step forwards and backwards through a recording, in gdb"},
      {"dump", dump_command, "Save a program's binary, disassembly and debug information"}}}};

void print_usage(std::FILE* stream) {
  fmt::print(stream, "Usage: cldbg COMMAND [OPTION...]\n");
  for (const CommandGroup& group : command_groups) {
    fmt::print(stream, "\n{}\n", group.heading);
    for (const Command& command : group.commands)
      fmt::print(stream, "  {:<12}{}\n", command.name, command.summary);
  }
  fmt::print(stream, "\n'cldbg COMMAND --help' gives a command's forms, options and examples.\n");
}

int dispatch(const Words& words) {
  if (words.empty()) {
    print_usage(stderr);
    return exit_cannot_run;
  }
  if (words[0] == "--help" || words[0] == "-h") {
    print_usage(stdout);
    return exit_ok;
  }
  if (words[0] == "--version") {
    fmt::print("cldbg {}\n", CLDBG_VERSION);
    return exit_ok;
  }
  for (const CommandGroup& group : command_groups)
    for (const Command& command : group.commands)
      if (command.name == words[0])
        return command.run(Words(words.begin() + 1, words.end()));
  const std::string advice = words[0] == "check"         ? "use 'cldbg run KERNEL --check'"
                             : words[0].ends_with(".cl") ? "'cldbg run' launches a kernel's file"
                                                         : "'cldbg --help' lists them";
  throw Error(fmt::format("unknown command '{}'; {}", words[0], advice));
}

} // namespace
} // namespace cldbg

int main(int argc, char** argv) {
  cldbg::occupy_closed_streams();
  try {
    const int status = cldbg::dispatch(cldbg::Words(argv + 1, argv + argc));
    cldbg::require_output_written();
    return status;
  } catch (const std::exception& failure) {
    std::fflush(stdout);
    std::fprintf(stderr, "cldbg: %s\n", failure.what()); // Unlike fmt, it never throws.
    const auto* error = dynamic_cast<const cldbg::Error*>(&failure);
    return error ? error->status() : cldbg::exit_cannot_run;
  }
}
