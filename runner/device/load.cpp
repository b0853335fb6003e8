#include "runner/device/load.hpp"

#include "lib/base/process/descriptor.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/binary/spirv.hpp"

#include <CL/cl_ext.h>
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

// Before OpenCL 2.1, SPIR-V is an extension.
cl_program create_with_spirv(const Device& device, const std::string& bytes, cl_int* code) {
  auto* create = &clCreateProgramWithIL;
  if (cldbg_device_has_extension(device.id, "cl_khr_il_program"))
    if (void* found = clGetExtensionFunctionAddressForPlatform(
            cldbg_device_platform(device.id, nullptr), "clCreateProgramWithILKHR"))
      create = reinterpret_cast<decltype(create)>(found);
  return create(device.context.get(), bytes.data(), bytes.size(), code);
}

DeviceProgram compile_spirv(const Device& device, const SavedProgram& saved,
                            const SavedProgram::Binary& binary, const BuildSettings& settings,
                            const BuildMode& mode) {
  const std::string file = binary.file;
  const SpirvModule module = read_spirv(binary.bytes);
  if (module.kernels.empty())
    throw Error(file + " has no OpenCL kernel; a shader for Vulkan or OpenGL cannot be run");
  const std::string versions =
      take_string(cldbg_device_string(device.id, CL_DEVICE_IL_VERSION, nullptr));
  if (versions.find("SPIR-V") == versions.npos)
    throw Error(fmt::format("{} is SPIR-V, which {} does not take; choose another runtime with "
                            "--runtime",
                            file, describe_device(device.name)));

  DeviceProgram program{.options = "-cl-kernel-arg-info", .inspection_decides = true};
  if (mode.debug_info && !mode.debug)
    program.options += std::string(" ") + device.profile->debug_options;
  program.options =
      take_string(cldbg_build_options(device.id, mode.debug ? CLDBG_BUILD_DEBUG : 0,
                                      (program.options + " " + settings.options).c_str(), nullptr));
  // A dump that was made with --source knows more than the module.
  const auto& known = saved.dump().signatures;
  program.inspect = [declared = known.empty() ? module.declarations : SourceInfo{known}] {
    return declared;
  };
  cl_int code = CL_SUCCESS;
  if (cl_program handle = create_with_spirv(device, binary.bytes, &code)) {
    program.handle.reset(handle, clReleaseProgram);
    code = clBuildProgram(handle, 1, &device.id, program.options.c_str(), nullptr, nullptr);
    program.log = take_string(cldbg_build_log(handle, device.id, nullptr));
  }
  if (code == CL_INVALID_VALUE || code == CL_BUILD_PROGRAM_FAILURE)
    throw DetailedError(fmt::format("{} does not build: it is SPIR-V {}, and the device takes {}",
                                    file, module.version, trim(versions)),
                        program.log, exit_failed);
  check(code, "building " + file);
  return program;
}

DeviceProgram load_binary(const Device& device, const SavedProgram& saved,
                          const SavedProgram::Binary& binary, const BuildSettings& settings) {
  const auto& [file, bytes, format] = binary;
  const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
  const std::size_t size = bytes.size();
  cl_int code = CL_SUCCESS;
  cl_program handle =
      clCreateProgramWithBinary(device.context.get(), 1, &device.id, &size, &start, nullptr, &code);

  // Newer PoCL hides the arguments that a binary records unless this is given again.
  DeviceProgram program{.options = "-cl-kernel-arg-info " + settings.options};
  program.inspect = [&saved] { return SourceInfo{.functions = saved.dump().signatures}; };
  // Only SPIR-V gives signatures without a source.
  program.inspection_decides = saved.dump().source.empty() && !saved.dump().signatures.empty();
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

} // namespace

DeviceProgram load_program(const Device& device, const SavedProgram& saved,
                           const BuildSettings& settings, const BuildMode& mode) {
  if (!settings.defines.empty() || !settings.include_folders.empty())
    throw Error("-D and -I need source, and a binary is already compiled");
  const SavedProgram::Binary binary = saved.binary_for(device.name);
  if (binary.format == Format::spirv)
    return compile_spirv(device, saved, binary, settings, mode);
  return load_binary(device, saved, binary, settings);
}

} // namespace cldbg
