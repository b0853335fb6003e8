#include "lib/observe/layer/kernel_arguments.hpp"

#include "lib/observe/layer/extensions.hpp"

#include <algorithm>

namespace cldbg::layer {
namespace {

struct Kernel {
  std::vector<GivenArgument> arguments;
  std::vector<const void*> reachable;
  bool reaches_unlisted_memory = false;
};

// Records are replaced when a handle is used again, and so need no release.
struct Kernels {
  std::mutex mutex;
  std::map<cl_kernel, Kernel> by_handle;
  std::string unknown_setter; // An extension function that may set arguments unseen.
};

Kernels& noted = immortal<Kernels>();
cl_icd_dispatch without_notes;

cl_kernel remember(cl_kernel kernel, cl_kernel original = nullptr) {
  const std::lock_guard lock(noted.mutex);
  noted.by_handle[kernel] = original ? noted.by_handle[original] : Kernel{};
  return kernel;
}

cl_int create_noted_kernels(cl_program program, cl_uint room, cl_kernel* handles, cl_uint* count) {
  cl_uint made = 0;
  count = count ? count : &made;
  const cl_int code = without_notes.clCreateKernelsInProgram(program, room, handles, count);
  for (cl_uint at = 0; code == CL_SUCCESS && handles && at < *count; ++at)
    remember(handles[at]);
  return code;
}

// A pointer is noted without a size.
cl_int note_argument(cl_int code, cl_kernel kernel, cl_uint index, size_t size = 0,
                     const void* value = nullptr, std::optional<const void*> shared = {}) {
  if (code != CL_SUCCESS)
    return code;
  const std::lock_guard lock(noted.mutex);
  std::vector<GivenArgument>& arguments = noted.by_handle[kernel].arguments;
  arguments.resize(std::max<std::size_t>(arguments.size(), index + 1));
  arguments[index] = {.size = size, .shared = shared};
  if (value)
    arguments[index].bytes.emplace(static_cast<const char*>(value), size);
  return code;
}

cl_int note_execution_info(cl_int code, cl_kernel kernel) {
  const std::lock_guard lock(noted.mutex);
  noted.by_handle[kernel].reaches_unlisted_memory |= code == CL_SUCCESS;
  return code;
}

cl_int set_execution_info(cl_kernel kernel, cl_uint what, size_t size, const void* value) {
  const cl_int code = without_notes.clSetKernelExecInfo(kernel, what, size, value);
  if (code != CL_SUCCESS ||
      (what == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && !*static_cast<const cl_bool*>(value)))
    return code;
  if (what != CL_KERNEL_EXEC_INFO_SVM_PTRS)
    return note_execution_info(code, kernel);
  const auto* pointers = static_cast<const void* const*>(value);
  const std::lock_guard lock(noted.mutex);
  noted.by_handle[kernel].reachable.assign(pointers, pointers + size / sizeof(void*));
  return code;
}

constexpr char arm_execution_info[] = "clSetKernelExecInfoARM";

cl_int note_pointer(cl_int code, cl_kernel kernel, cl_uint index) {
  return note_argument(code, kernel, index);
}

cl_int set_arm_execution_info(cl_kernel kernel, cl_uint what, size_t size, const void* value) {
  return note_execution_info(call_extension(arm_execution_info, kernel, kernel, what, size, value),
                             kernel);
}

void* wrap_extension(const char* name, void* function) {
  if (!function)
    return function;
  if (void* setter = pointer_setter<note_pointer>(name))
    return setter;
  if (std::string_view(name) == arm_execution_info)
    return reinterpret_cast<void*>(set_arm_execution_info);
  if (std::string_view(name).starts_with("clSetKernelArg")) {
    const std::lock_guard lock(noted.mutex);
    noted.unknown_setter = name;
  }
  return function;
}

} // namespace

bool GivenArguments::uses_shared_memory() const {
  return !reachable.empty() ||
         std::ranges::any_of(values, [](const GivenArgument& it) { return it.shared.has_value(); });
}

GivenArguments given_arguments(cl_kernel handle) {
  const std::lock_guard lock(noted.mutex);
  const Kernel& kernel = noted.by_handle[handle];
  GivenArguments given = {kernel.arguments, kernel.reachable};
  if (kernel.reaches_unlisted_memory)
    given.gap = "it may use shared virtual memory that its program does not list";
  else if (!noted.unknown_setter.empty())
    given.gap =
        "its arguments may be set by " + noted.unknown_setter + ", which cldbg does not know";
  return given;
}

void watch_kernel_arguments(cl_icd_dispatch& table) {
  without_notes = table;
  table.clCreateKernel = [](cl_program program, const char* name, cl_int* code) {
    return remember(without_notes.clCreateKernel(program, name, code));
  };
  table.clCloneKernel = [](cl_kernel original, cl_int* code) {
    return remember(without_notes.clCloneKernel(original, code), original);
  };
  table.clCreateKernelsInProgram = create_noted_kernels;
  table.clSetKernelArg = [](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    return note_argument(without_notes.clSetKernelArg(kernel, index, size, value), kernel, index,
                         size, value);
  };
  table.clSetKernelArgSVMPointer = [](cl_kernel kernel, cl_uint index, const void* value) {
    return note_argument(without_notes.clSetKernelArgSVMPointer(kernel, index, value), kernel,
                         index, 0, nullptr, value);
  };
  table.clSetKernelExecInfo = set_execution_info;
  table.clGetExtensionFunctionAddress = [](const char* name) {
    return wrap_extension(name, without_notes.clGetExtensionFunctionAddress(name));
  };
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
    return wrap_extension(name,
                          without_notes.clGetExtensionFunctionAddressForPlatform(platform, name));
  };
}

} // namespace cldbg::layer
