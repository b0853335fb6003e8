// A whole capture, as the input of a command.
#pragma once

#include "lib/observe/layer/capture_log.hpp"
#include "lib/opencl/launch/launch.hpp"

namespace cldbg {

// The subject of the log's "missed" entries that concern no launch.
constexpr const char* missed_program = "a program or its binaries";

bool is_capture(const fs::path& folder);

struct CapturedLaunch {
  std::uint64_t number;
  std::string name; // The number, with "-2" and so on for further processes' launches.
  fs::path file;    // The source, or the SPIR-V module.

  std::string kernel() const { return file.stem(); }
  std::string title() const { return "launch " + name + " (" + kernel() + ")"; }
  Launch read() const;
};

// In the order of their numbers, and only those of KERNEL unless that is empty. Throws Error if
// there is none.
std::vector<CapturedLaunch> launches_in(const fs::path& capture, const std::string& kernel = "");

// Throws Error if it was not saved.
CapturedLaunch launch_in(const fs::path& capture, std::uint64_t number);

// Whether a launch that was asked for is not in it.
bool lacks_launches(const fs::path& capture);

// The --kernel, --skip and --count that a capture was made with: for its log, and from it.
CaptureLog::Entry selection_entry(const CaptureSettings& settings);
CaptureSettings selection_of(const fs::path& capture);

// Whether a captured launch gives this argument by value, in the text of its launch line.
bool is_spelled_value(const Assignment& argument);

} // namespace cldbg
