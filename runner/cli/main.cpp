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

const std::vector<Command> all_commands = {
    {"doctor", doctor_command, "Show what is installed, what works, and what to do"},
    {"run", run_command, "Launch a kernel and check its results"},
    {"dump", dump_command, "Save a program's binary, disassembly and debug information"},
    {"debug", debug_command, "Stop in a kernel under gdb, at one work-item"},
    {"capture", capture_command, "Save a program's launches as files that cldbg repeats"},
    {"record", record_command, "Record what a work-group does, statement by statement"},
    {"replay", replay_command, "Step forwards and backwards through a recording, in gdb"},
    {"audit", audit_command, "Hold a debugger to what the device says each variable held"},
    {"test", test_command, "Run debugger tests"},
    {"compare", compare_command, "List how two test runs differ"},
    {"report", report_command, "Merge test runs into one report"},
    {"crosscheck", crosscheck_command, "Find expressions that the debugger gets wrong"},
    {"export", export_command, "Write a test for GDB's own testsuite, and a bug report"},
};

void print_usage(std::FILE* stream) {
  fmt::print(stream, "Usage: cldbg COMMAND [OPTION...]\n\nCommands:\n");
  for (const auto& command : all_commands)
    fmt::print(stream, "  {:<12}{}\n", command.name, command.summary);
  fmt::print(stream, "\n'cldbg COMMAND --help' gives a command's options and examples.\n");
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
  for (const auto& command : all_commands)
    if (command.name == words[0])
      return command.run(Words(words.begin() + 1, words.end()));
  throw Error(fmt::format("unknown command '{}'; 'cldbg --help' lists them", words[0]));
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
