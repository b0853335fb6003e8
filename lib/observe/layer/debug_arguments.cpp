// Describes a launch's arguments for lib/debug/gdb/cldbg_gdb/core/arguments.py. The text has the
// kernel's name, and then a line for each argument that is no plain value:
//
//   INDEX memory BYTES                                                 a buffer, or __local memory
//   INDEX image WxH ORDER:TYPE PIXEL ADDRESS ROW_PITCH SLICE_PITCH     the address is 0 if unknown
//   INDEX sampler SETTINGS
//
// A buffer's address comes from the markers, as a runtime may give the kernel a copy.

#include "lib/observe/layer/debug_layer.hpp"
#include "lib/observe/layer/extensions.hpp"
#include "lib/observe/layer/guards.hpp"
#include "lib/observe/layer/image_queries.hpp"

#include <cstdint>
#include <fmt/core.h>

extern "C" {
[[gnu::visibility("default")]] const char* volatile cldbg_arguments;
}

namespace cldbg::layer {
namespace {

struct SetArgument {
  std::size_t size = 0;
  void* handle = nullptr; // Its value, if that is of the size of a handle.
};
using SetArguments = std::map<cl_uint, SetArgument>;

// An entry outlives its kernel, but the next kernel with that handle must set every argument.
struct AllArguments {
  std::mutex mutex;
  std::map<cl_kernel, SetArguments> by_kernel;
  std::map<cl_mem, std::size_t> declared_sizes; // The runner declares each buffer's.
};
AllArguments& all_arguments = immortal<AllArguments>();
cl_icd_dispatch wrapped;

cl_int note_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const cl_int code = wrapped.clSetKernelArg(kernel, index, size, value);
  if (code == CL_SUCCESS) {
    const bool has_handle = value && size == sizeof(void*);
    const std::lock_guard lock(all_arguments.mutex);
    all_arguments.by_kernel[kernel][index] = {
        size, has_handle ? load<void*>(static_cast<const char*>(value)) : nullptr};
  }
  return code;
}

// The buffer that was there before may be released by now.
cl_int note_pointer(cl_int code, cl_kernel kernel, cl_uint index) {
  const std::lock_guard lock(all_arguments.mutex);
  all_arguments.by_kernel[kernel].erase(index);
  return code;
}

cl_int note_shared_pointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  return note_pointer(wrapped.clSetKernelArgSVMPointer(kernel, index, pointer), kernel, index);
}

cl_kernel note_clone(cl_kernel kernel, cl_int* code) {
  cl_kernel clone = wrapped.clCloneKernel(kernel, code);
  const std::lock_guard lock(all_arguments.mutex);
  all_arguments.by_kernel[clone] = all_arguments.by_kernel[kernel];
  return clone;
}

void declare_size(cl_mem buffer, std::size_t bytes) {
  const std::lock_guard lock(all_arguments.mutex);
  all_arguments.declared_sizes[buffer] = bytes;
}

void* wrap_extension(const char* name, void* function) {
  void* setter = function ? pointer_setter<note_pointer>(name) : nullptr;
  return setter ? setter : function;
}

void* extension_function(cl_platform_id platform, const char* name) {
  if (name && std::string_view(name) == declare_size_name)
    return reinterpret_cast<void*>(DeclareSize{declare_size});
  return wrap_extension(name, wrapped.clGetExtensionFunctionAddressForPlatform(platform, name));
}

std::size_t size_of_buffer(cl_mem buffer) {
  const std::lock_guard lock(all_arguments.mutex);
  if (all_arguments.declared_sizes.contains(buffer))
    return all_arguments.declared_sizes.at(buffer);
  return ask<std::size_t>(next.clGetMemObjectInfo, buffer, CL_MEM_SIZE);
}

// A runtime for the CPU maps the very pixels that its kernels use.
std::string place_of_pixels(cl_command_queue queue, cl_mem image, Sizes region) {
  const auto flags = ask<cl_mem_flags>(next.clGetMemObjectInfo, image, CL_MEM_FLAGS);
  if ((flags & CL_MEM_USE_HOST_PTR) && !(flags & CL_MEM_READ_ONLY))
    return "0 0 0"; // It would map the program's own copy, which kernels' writes may not reach.
  const std::size_t origin[3] = {};
  region.resize(3, 1);
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;
  cl_event mapped = nullptr;
  void* pixels = next.clEnqueueMapImage(queue, image, CL_FALSE, CL_MAP_READ, origin, region.data(),
                                        &row_pitch, &slice_pitch, 0, nullptr, &mapped, nullptr);
  if (pixels) {
    next.clEnqueueUnmapMemObject(queue, image, pixels, 1, &mapped, nullptr);
    next.clReleaseEvent(mapped);
  }
  return fmt::format("{} {} {}", reinterpret_cast<std::uintptr_t>(pixels), row_pitch, slice_pitch);
}

std::string describe_pixels(cl_command_queue queue, cl_mem image) {
  const ImageShape shape = shape_of(image);
  const std::string format = format_image_format(shape.format);
  if (format.empty())
    return "";
  return fmt::format("image {} {} {} {}", format_image_sizes(shape.sizes), format,
                     shape.pixel().name, place_of_pixels(queue, image, shape.sizes));
}

// Empty for a plain value, and where the runtime does not say what the parameter is.
std::string describe_set(cl_command_queue queue, cl_kernel kernel, cl_uint index, SetArgument set) {
  const auto space = ask<cl_kernel_arg_address_qualifier>(next.clGetKernelArgInfo, kernel, index,
                                                          CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  const std::string type =
      ask_text(next.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
    return fmt::format("memory {}", set.size);
  if (!set.handle)
    return "";
  if (type == "sampler_t")
    return "sampler " + format_sampler(settings_of(static_cast<cl_sampler>(set.handle)));
  if (space != CL_KERNEL_ARG_ADDRESS_GLOBAL && space != CL_KERNEL_ARG_ADDRESS_CONSTANT)
    return "";
  auto* memory = static_cast<cl_mem>(set.handle);
  if (type.ends_with('*'))
    return fmt::format("memory {}", size_of_buffer(memory));
  return type.starts_with("image") ? describe_pixels(queue, memory) : "";
}

SetArguments arguments_of(cl_kernel kernel) {
  const std::lock_guard lock(all_arguments.mutex);
  return all_arguments.by_kernel[kernel];
}

} // namespace

ShownArguments::ShownArguments(cl_command_queue queue, cl_kernel kernel) : text_(name_of(kernel)) {
  for (const auto& [index, set] : arguments_of(kernel))
    if (const std::string line = describe_set(queue, kernel, index, set); !line.empty())
      text_ += fmt::format("\n{} {}", index, line);
  cldbg_arguments = text_.c_str();
}

ShownArguments::~ShownArguments() {
  cldbg_arguments = nullptr;
}

void install_debug_arguments(cl_icd_dispatch& table) {
  wrapped = table;
  table.clSetKernelArg = note_argument;
  table.clSetKernelArgSVMPointer = note_shared_pointer;
  table.clCloneKernel = note_clone;
  table.clGetExtensionFunctionAddress = [](const char* name) {
    return wrap_extension(name, wrapped.clGetExtensionFunctionAddress(name));
  };
  table.clGetExtensionFunctionAddressForPlatform = extension_function;
}

} // namespace cldbg::layer
