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

// The same for a launch, if --kernel, --skip and --count leave it.
void miss_launch(cl_kernel kernel, const std::string& cause);

// Counts BYTES against --max-size. Throws LeftOut if they would exceed it.
void reserve(std::uint64_t bytes);

// Makes KIND/NUMBER in the capture, with a number that no process of the program has used.
fs::path new_folder(const std::string& kind);

// The source with which PROGRAM's next launch can be repeated. Throws Error with the reason if
// there is none.
std::shared_ptr<const ReplaySource> replay_source_of(cl_program program);

// From now on, its variables at program scope may have other values than their first.
void note_launch_in(cl_program program);

// What the kernel was last given. Throws Error with the reason if that is not all that it uses.
std::vector<GivenArgument> arguments_of(cl_kernel kernel);

void install_capture_programs(cl_icd_dispatch& table);
void install_capture_kernels(cl_icd_dispatch& table);
void install_capture_launches(cl_icd_dispatch& table);

} // namespace cldbg::layer
