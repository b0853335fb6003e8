// Notes each kernel's arguments, however they are set.

#include "lib/base/support/error.hpp"
#include "lib/observe/layer/capture_layer.hpp"
#include "lib/observe/layer/extensions.hpp"

#include <algorithm>

namespace cldbg::layer {
namespace {

struct Kernel {
  std::vector<GivenArgument> arguments;
  bool uses_shared_memory = false;
};

// Records are replaced when a handle is used again, and so need no release.
struct Kernels {
  std::mutex mutex;
  std::map<cl_kernel, Kernel> by_handle;
  std::string unknown_setter; // An extension function that may set arguments unseen.
};

Kernels& kernels = immortal<Kernels>();

cl_kernel remember(cl_kernel kernel, cl_kernel original = nullptr) {
  const std::lock_guard lock(kernels.mutex);
  kernels.by_handle[kernel] = original ? kernels.by_handle[original] : Kernel{};
  return kernel;
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* handles, cl_uint* count) {
  cl_uint made = 0;
  count = count ? count : &made;
  const cl_int code = next.clCreateKernelsInProgram(program, room, handles, count);
  for (cl_uint at = 0; code == CL_SUCCESS && handles && at < *count; ++at)
    remember(handles[at]);
  return code;
}

// A pointer is noted without a size.
cl_int note_argument(cl_int code, cl_kernel kernel, cl_uint index, size_t size = 0,
                     const void* value = nullptr) {
  if (code != CL_SUCCESS)
    return code;
  const std::lock_guard lock(kernels.mutex);
  std::vector<GivenArgument>& arguments = kernels.by_handle[kernel].arguments;
  arguments.resize(std::max<std::size_t>(arguments.size(), index + 1));
  arguments[index] = {size};
  if (value)
    arguments[index].bytes.emplace(static_cast<const char*>(value), size);
  return code;
}

cl_int note_execution_info(cl_int code, cl_kernel kernel) {
  const std::lock_guard lock(kernels.mutex);
  kernels.by_handle[kernel].uses_shared_memory |= code == CL_SUCCESS;
  return code;
}

constexpr char arm_execution_info[] = "clSetKernelExecInfoARM";
constexpr char record_launch[] = "clCommandNDRangeKernelKHR";

cl_int note_pointer(cl_int code, cl_kernel kernel, cl_uint index) {
  return note_argument(code, kernel, index);
}

cl_int set_arm_execution_info(cl_kernel kernel, cl_uint what, size_t size, const void* value) {
  return note_execution_info(call_extension(arm_execution_info, kernel, kernel, what, size, value),
                             kernel);
}

// The types that cl_khr_command_buffer has renamed between its versions are void here.
cl_int record_in_command_buffer(void* buffer, cl_command_queue queue, const void* properties,
                                cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                                const size_t* global, const size_t* local, cl_uint count,
                                const cl_uint* after, cl_uint* point, void* command) {
  const cl_int code =
      call_extension(record_launch, kernel, buffer, queue, properties, kernel, dimensions, offset,
                     global, local, count, after, point, command);
  if (code == CL_SUCCESS)
    miss_launch(kernel, "it is launched from a command buffer");
  return code;
}

void* wrap_extension(const char* name, void* function) {
  static const auto& wrappers = *new std::map<std::string_view, void*>{
      {arm_execution_info, reinterpret_cast<void*>(set_arm_execution_info)},
      {record_launch, reinterpret_cast<void*>(record_in_command_buffer)}};
  if (!function)
    return function;
  if (void* setter = pointer_setter<note_pointer>(name))
    return setter;
  if (const auto wrapper = wrappers.find(name); wrapper != wrappers.end())
    return wrapper->second;
  if (std::string_view(name).starts_with("clSetKernelArg")) {
    const std::lock_guard lock(kernels.mutex);
    kernels.unknown_setter = name;
  }
  return function;
}

} // namespace

std::vector<GivenArgument> arguments_of(cl_kernel handle) {
  const std::lock_guard lock(kernels.mutex);
  const Kernel& kernel = kernels.by_handle[handle];
  if (kernel.uses_shared_memory)
    throw Error("it uses shared virtual memory");
  if (!kernels.unknown_setter.empty())
    throw Error("its arguments may be set by " + kernels.unknown_setter +
                ", which cldbg does not know");
  return kernel.arguments;
}

void install_capture_kernels(cl_icd_dispatch& table) {
  table.clCreateKernel = [](cl_program program, const char* name, cl_int* code) {
    return remember(next.clCreateKernel(program, name, code));
  };
  table.clCloneKernel = [](cl_kernel original, cl_int* code) {
    return remember(next.clCloneKernel(original, code), original);
  };
  table.clCreateKernelsInProgram = create_kernels;
  table.clSetKernelArg = [](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    return note_argument(next.clSetKernelArg(kernel, index, size, value), kernel, index, size,
                         value);
  };
  table.clSetKernelArgSVMPointer = [](cl_kernel kernel, cl_uint index, const void* value) {
    return note_argument(next.clSetKernelArgSVMPointer(kernel, index, value), kernel, index);
  };
  table.clSetKernelExecInfo = [](cl_kernel kernel, cl_uint what, size_t size, const void* value) {
    return note_execution_info(next.clSetKernelExecInfo(kernel, what, size, value), kernel);
  };
  table.clGetExtensionFunctionAddress = [](const char* name) {
    return wrap_extension(name, next.clGetExtensionFunctionAddress(name));
  };
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
    return wrap_extension(name, next.clGetExtensionFunctionAddressForPlatform(platform, name));
  };
}

} // namespace cldbg::layer
