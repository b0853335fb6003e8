#include "lib/opencl/source/compiler.hpp"

#include "lib/base/support/error.hpp"

#include <CL/cl_icd.h>
#include <memory>
#include <unistd.h>

namespace cldbg {
namespace {

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int(CL_API_CALL*)(Handle)>;

template <class Query, class... Subject>
std::string text_from(Query query, Subject... subject) {
  std::size_t size = 0;
  if (query(subject..., 0, nullptr, &size) != CL_SUCCESS)
    return "";
  std::string text(size, '\0');
  query(subject..., size, text.data(), nullptr);
  return text.c_str();
}

void require(cl_int code, const std::string& call) {
  if (code != CL_SUCCESS)
    throw Error("the runtime cannot be asked for its macros: " + call + " gives error " +
                std::to_string(code));
}

// Most runtimes take more options from a variable, such as POCL_EXTRA_BUILD_FLAGS.
std::string options_in_environment() {
  std::string settings;
  for (char** entry = environ; entry && *entry; ++entry) {
    const std::string_view setting = *entry;
    const std::string_view name = setting.substr(0, setting.find('='));
    if (name.find("BUILD_FLAGS") != name.npos || name.find("BUILD_OPTIONS") != name.npos)
      settings.append(setting).append("\n");
  }
  return settings;
}

struct Runtime {
  const cl_icd_dispatch& calls;
  cl_context context;
  cl_device_id device;

  std::string identity() const {
    cl_platform_id platform = nullptr;
    calls.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    std::string facts = text_from(calls.clGetPlatformInfo, platform, CL_PLATFORM_VERSION) + "\n";
    for (const cl_device_info what :
         {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION, CL_DEVICE_EXTENSIONS})
      facts += text_from(calls.clGetDeviceInfo, device, what) + "\n";
    return facts + options_in_environment();
  }

  Owned<cl_program> program_of(const Question& question) const {
    const char* text = question.text.c_str();
    cl_int code = CL_SUCCESS;
    Owned<cl_program> program(calls.clCreateProgramWithSource(context, 1, &text, nullptr, &code),
                              calls.clReleaseProgram);
    require(code, "clCreateProgramWithSource");
    return program;
  }

  std::string fault_of(cl_program program, cl_int code) const {
    const std::string log =
        text_from(calls.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
    const std::string error = first_error(log);
    return error.empty() ? "error " + std::to_string(code) : error;
  }

  std::string compile(const Question& question) const {
    const auto program = program_of(question);
    const cl_int code = calls.clCompileProgram(program.get(), 1, &device, question.options.c_str(),
                                               0, nullptr, nullptr, nullptr, nullptr);
    return code == CL_SUCCESS ? "" : fault_of(program.get(), code);
  }

  std::string run(const Question& question) const {
    const auto program = program_of(question);
    cl_int code =
        calls.clBuildProgram(program.get(), 1, &device, question.options.c_str(), nullptr, nullptr);
    if (code != CL_SUCCESS)
      throw Error("the runtime cannot be asked for its macros: " + fault_of(program.get(), code));
    const Owned<cl_kernel> kernel(calls.clCreateKernel(program.get(), probe_kernel, &code),
                                  calls.clReleaseKernel);
    require(code, "clCreateKernel");
    const Owned<cl_command_queue> queue(calls.clCreateCommandQueue(context, device, 0, &code),
                                        calls.clReleaseCommandQueue);
    require(code, "clCreateCommandQueue");
    cl_mem memory = calls.clCreateBuffer(context, CL_MEM_WRITE_ONLY, probe_bytes, nullptr, &code);
    const Owned<cl_mem> buffer(memory, calls.clReleaseMemObject);
    require(code, "clCreateBuffer");
    require(calls.clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &memory), "clSetKernelArg");
    const std::size_t one = 1;
    require(calls.clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &one, &one, 0,
                                         nullptr, nullptr),
            "clEnqueueNDRangeKernel");
    std::string text(probe_bytes, '\0');
    require(calls.clEnqueueReadBuffer(queue.get(), memory, CL_TRUE, 0, probe_bytes, text.data(), 0,
                                      nullptr, nullptr),
            "clEnqueueReadBuffer");
    return text.c_str();
  }
};

} // namespace

Compiler device_compiler(const cl_icd_dispatch& calls, cl_context context, cl_device_id device) {
  const Runtime runtime = {calls, context, device};
  return {runtime.identity(), [runtime](const Question& question) {
            return question.is_probe ? runtime.run(question) : runtime.compile(question);
          }};
}

} // namespace cldbg
