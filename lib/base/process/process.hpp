#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg {

using Environment = std::map<std::string, std::string>;
using Seconds = std::chrono::duration<double>;

enum class Stream {
  capture, // Into ProcessResult::out or err.
  inherit, // To the caller's own stream.
  merge,   // Standard error only: wherever standard output goes.
};

// Who handles SIGINT while a child runs.
enum class CtrlC {
  ends_cldbg,
  child_if_typed, // The child, if it comes from the terminal. If a process sends it, it ends cldbg.
  child,
};

// A child to run. Nothing that it starts outlives it, or outlives cldbg, even if cldbg is killed.
struct Process {
  std::vector<std::string> words; // The program, by path or found in PATH, and its arguments.
  Environment environment;        // Added to the caller's.
  std::vector<std::string> unset; // Removed from the caller's.
  std::filesystem::path folder;   // Empty: the caller's. A relative program is not relative to it.
  std::optional<std::string> input = ""; // nullopt: the caller's standard input.
  Stream out = Stream::capture;
  Stream err = Stream::capture;
  Seconds timeout{0}; // Zero: none.
  CtrlC ctrl_c = CtrlC::ends_cldbg;
  // The exception for a user's own program: if it ends by itself, its children live on. A signal
  // that ends cldbg is passed on to it, and it has two seconds before all are killed.
  bool is_users_program = false;
  std::size_t capture_limit = std::size_t{256} << 20; // Past it, the oldest output is dropped.
  // If set, these also get the captured output, as it arrives.
  std::function<void(std::string_view)> on_out, on_err;
};

struct ProcessResult {
  enum class Ending { exited, signalled, timed_out, interrupted };
  Ending ending = Ending::exited;
  int status = -1; // The exit status; -1 unless it exited.
  int signal = 0;  // The signal that ended it; 0 unless it was signalled.
  std::string out, err;
  Seconds wall{0};

  bool ok() const { return status == 0; }
  bool timed_out() const { return ending == Ending::timed_out; }
  // What a shell would put in $?.
  int shell_status() const;
  // "exited with status 3", "was ended by SIGSEGV", "timed out after 10 s".
  std::string describe() const;
};

// Throws Error if the program cannot be started, and Interrupted (interrupt.hpp) on Ctrl-C.
ProcessResult run_process(Process process);

// A child that has the caller's three streams and handles Ctrl-C itself, such as a debugger.
Process interactive_process(std::vector<std::string> words);

// The absolute path of an executable file: NAME itself if it has a slash, else the first in PATH.
std::optional<std::filesystem::path> find_program(const std::string& name);

} // namespace cldbg
