// The capture layer saves an unmodified application's programs, and each launch as a folder that
// "cldbg run" repeats.
#pragma once

#include "lib/base/support/error.hpp"
#include "lib/observe/layer/capture_log.hpp"
#include "lib/observe/layer/captured_argument.hpp"
#include "lib/observe/layer/replay_source.hpp"

namespace cldbg::layer {

const CaptureSettings& capture_settings();

// Thrown for what is not saved through no fault of cldbg's.
struct LeftOut : Error {
  using Error::Error;
};

// Names SUBJECT as missed in the log.
void miss(const std::string& subject, const std::exception& cause);

// For the log: a search is about KERNEL, or else cannot be, for this REASON.
void note_examined(const std::string& kernel);
void note_unfit(const std::string& kernel, const std::string& reason);
// For the log: the launch that a search has saved ran on this queue's device.
void note_device_of(cl_command_queue queue);

// Counts BYTES against --max-size. Throws LeftOut if they would exceed it.
void reserve(std::uint64_t bytes);

// These make a folder in the capture that no process of the program has made, and return its path.
fs::path new_program_folder();
fs::path new_launch_folder(std::uint64_t number);

// The source with which PROGRAM's next launch can be repeated. Throws Error with the reason if
// there is none.
std::shared_ptr<const ReplaySource> replay_source_of(cl_program program);

// "mix" where PoCL says "_cl_mix".
std::string name_in_source(cl_kernel kernel);

// From now on, its variables at program scope may have other values than their first.
void note_launch_in(cl_program program);

struct LaunchCall;

// Returns whether it has made the launch, with the search in it. Throws only if it has not.
bool search_launch(const LaunchCall& call);
bool search_is_over();

void install_capture_programs(cl_icd_dispatch& table);
void install_capture_launches(cl_icd_dispatch& table);

} // namespace cldbg::layer
