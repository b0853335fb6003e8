#pragma once

#include "lib/harness/driver/job.hpp"
#include "lib/opencl/launch/run_options.hpp"

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

// Asks a debugger questions at stops in a kernel, through the DejaGnu library, and judges nothing.
namespace cldbg::ask {

struct Question {
  enum class Kind {
    value,   // Of an expression, in the innermost frame.
    type,    // The same.
    address, // The value of a pointer, without the string that it may point to. GDB only.
    command, // In the debugger's own syntax. It must not resume the program.
  };
  Kind kind = Kind::value;
  std::string text;
  bool once = false; // Asked only at the first visit of each address.
};

struct Stop {
  std::filesystem::path file;
  std::size_t line = 0;
  // Which hits of the breakpoint to visit, rising from 1. Empty: every hit.
  std::vector<std::size_t> hits;
  bool counts_all_hits = false; // Otherwise the breakpoint is turned off after its last visit.
  std::vector<Question> questions;
  std::string function; // In the place of the file and the line.
};

// One run of the general runner under a debugger.
struct Inquiry {
  RunOptions run; // Its paths are absolute.
  std::vector<Stop> stops;
  std::size_t max_frames = 1;
  bool runs_to_end = true; // Otherwise the program is ended after the last visit.
  // For GDB and RunOptions::stop_before: the stops count from the runner's signal on, the
  // program is ended when its first work-group has run, and Replies::code is filled in.
  bool watches_one_group = false;
  // A global id, to stop and ask through the GDB extension. Each stop then has only its first hit.
  std::string work_item;
};

struct Answer {
  enum class Kind {
    value, // Also a command's output.
    type,
    missing, // The debugger knows no such name.
    optimised_out,
    outside, // A name means a symbol outside the kernel, so nothing was evaluated.
    error,
    lost,    // The debugger crashed or hung on this question.
    unasked, // It was lost earlier, or the question is asked once.
  };
  Kind kind = Kind::unasked;
  // A value in one spelling for all debuggers: "-1", "{1.5, nan}", "{tag = 97, list = {0, 0}}".
  // A type in OpenCL C's spelling, an error's message, or how the debugger was lost.
  std::string text;
  std::string transcript; // The command and the debugger's own words.
};

struct Frame {
  std::string function;
  std::string file; // Empty without debug information.
  std::size_t line = 0;
  std::uint64_t pc = 0;
};

struct Visit {
  std::size_t stop = 0;        // An index into Inquiry::stops.
  std::size_t hit = 0;         // Of that stop's breakpoint, from 1.
  std::vector<Frame> frames;   // At least one. The first is the place of the stop.
  std::vector<Answer> answers; // One for each of the stop's questions.
};

// What became of a stop. A breakpoint that the debugger moves to another line is not used.
struct Breakpoint {
  std::vector<std::uint64_t> addresses; // Empty if the line takes no stop, or if no line was hit.
  std::size_t hits = 0;
};

// A copy of the object file that holds the first stop, and where one of its functions was loaded.
struct KernelCode {
  std::filesystem::path file; // Empty if the debugger could not tell.
  std::string function;
  std::uint64_t address = 0;
  std::filesystem::path origin;   // The file that was copied, if the runtime keeps one.
  std::filesystem::path compiler; // The LLVM library that the program has loaded, if any.
};

// Each byte of the stack and of the free registers holds this as a watched group starts.
constexpr unsigned char unwritten_byte = 0xa5;

struct Replies {
  std::vector<Visit> visits;           // In the order in which they happened.
  std::vector<Breakpoint> breakpoints; // One for each stop.
  // What went wrong with the debugger or the program, with the details "stage" and "cause". The
  // visits before it still count.
  std::optional<Result> failure;
  Versions versions;
  LogSlice log;
  KernelCode code;
  // Where the runner has put a watched group's buffers, by the names of their parameters.
  std::map<std::string, std::uint64_t> buffers;
};

// Writes the questions into FOLDER, and returns the job that asks them.
Process prepare_inquiry(const Inquiry& inquiry, const JobSettings& settings,
                        const std::filesystem::path& folder);

// Reads what that job left in FOLDER.
Replies collect_replies(const Inquiry& inquiry, const std::filesystem::path& folder,
                        const ProcessResult& process);

// An answer as reports show it: its text, or "<missing>", "<error: ...>" and so on.
std::string describe(const Answer& answer);

} // namespace cldbg::ask
