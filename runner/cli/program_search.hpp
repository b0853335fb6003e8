// Finding, among all that a user's program makes, the one launch that a command is about.
#pragma once

#include "lib/observe/layer/capture_log.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

namespace cldbg {

struct Process;

struct FoundLaunch {
  fs::path file;        // The kernel file that repeats it.
  std::string title;    // "launch 155 (drift)".
  DeviceChoice device;  // The one on which the program made it.
  bool is_sure = false; // False if a launch that could not be searched may be the one.
  int programs_status = 0;
};

// Runs GUEST, a capturing_process whose task is the search of SETTINGS, to its end. Throws Error
// if it finds no launch, with status 1 if that is so of the whole program.
FoundLaunch search_program(const Process& guest, const CaptureSettings& settings,
                           const DeviceChoice& choice);

} // namespace cldbg
