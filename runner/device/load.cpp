#include "runner/device/load.hpp"

#include "lib/process/descriptor.hpp"

#include <fcntl.h>
#include <fmt/core.h>

namespace cldbg {
namespace {

// PoCL 3.1 lets LLVM complain on standard error about the debug information of its own optimised
// programs. That changes no result, and a real failure is in the build log.
cl_int build_quietly(cl_program program, cl_device_id device, const std::string& options) {
  const Descriptor errors(dup(STDERR_FILENO)), nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  dup2(nowhere.number(), STDERR_FILENO);
  const cl_int code = clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr);
  dup2(errors.number(), STDERR_FILENO);
  return code;
}

} // namespace

Program load_program(const Device& device, const SavedProgram& saved,
                     const BuildSettings& settings) {
  if (!settings.defines.empty() || !settings.include_folders.empty())
    throw Error("-D and -I need source, and a binary is already compiled");
  const auto [file, bytes] = saved.binary_for(device.name);
  const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
  const std::size_t size = bytes.size();
  cl_int code = CL_SUCCESS;
  cl_program handle =
      clCreateProgramWithBinary(device.context.get(), 1, &device.id, &size, &start, nullptr, &code);

  // Newer PoCL hides the arguments that a binary records unless this is given again.
  Program program{.options = "-cl-kernel-arg-info " + settings.options};
  program.inspect = [&saved] { return SourceInfo{.functions = saved.dump().signatures}; };
  if (code == CL_SUCCESS) {
    program.handle.reset(handle, clReleaseProgram);
    code = build_quietly(handle, device.id, program.options);
    program.log = take_string(cldbg_build_log(handle, device.id, nullptr));
  }
  if (code == CL_INVALID_BINARY || code == CL_BUILD_PROGRAM_FAILURE)
    throw DetailedError(fmt::format("{} was built for another device or runtime version: {} "
                                    "rejects it with {}",
                                    file.string(), describe_device(device.name),
                                    cldbg_error_name(code)),
                        program.log);
  check(code, "loading " + file.string());
  return program;
}

} // namespace cldbg
