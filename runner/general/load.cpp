#include "runner/general/load.hpp"

#include <fmt/core.h>

namespace cldbg {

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
    code = clBuildProgram(handle, 1, &device.id, program.options.c_str(), nullptr, nullptr);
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
