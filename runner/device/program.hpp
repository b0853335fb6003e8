#pragma once

#include "lib/opencl/launch/kernel_file.hpp"
#include "lib/opencl/source/view.hpp"
#include "runner/device/device.hpp"

#include <functional>

struct _cl_icd_dispatch;

namespace cldbg {

// The runtime's table of calls. These go past the layers, which would take cldbg's questions for
// programs of the user's.
const _cl_icd_dispatch& own_calls_of(cl_device_id device);

struct BuildMode {
  bool debug = false;
  bool debug_info = false; // Even though it is optimised.
};

// A cl_program that has been built for the device, and how to learn more of its source.
struct DeviceProgram {
  Shared<cl_program> handle;
  std::string options; // As the runtime got them.
  std::string log;     // In the user's file names.
  // Slow, so it is called only for what the runtime cannot tell. It may throw Error.
  std::function<SourceInfo()> inspect;
  // For SPIR-V, a runtime can only guess the parameters' types, so it is not asked.
  bool inspection_decides = false;
  bool has_argument_info = true; // Without it, the runtime knows not even their names.
  // The source as the device sees it. Empty for a binary.
  std::function<SourceView(const Emitter&)> view;
};

// A fault in the user's source throws DetailedError with exit_failed and the compiler's messages.
DeviceProgram build_program(const Device& device, const KernelFile& file,
                            const BuildSettings& settings, const BuildMode& mode);

// Builds TEXT, an emitter's view of ORIGINAL, with the same options. Throws Error.
Shared<cl_program> build_emitted(const Device& device, const DeviceProgram& original,
                                 const std::string& text);

} // namespace cldbg
