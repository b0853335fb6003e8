// Describes a launch's arguments for lib/debug/gdb/cldbg_gdb/core/arguments.py. The text has the
// kernel's name, and then a line for each argument that is no plain value:
//
//   INDEX memory BYTES HANDLE                                          it is 0 for __local memory
//   INDEX image WxH ORDER:TYPE PIXEL ADDRESS ROW_PITCH SLICE_PITCH     the address is 0 if unknown
//   INDEX sampler SETTINGS
//
// A buffer's address comes from the markers, as a runtime may give the kernel a copy.

#include "lib/observe/layer/calls.hpp"
#include "lib/observe/layer/debug_layer.hpp"
#include "lib/observe/layer/image_queries.hpp"
#include "lib/observe/layer/kernel_arguments.hpp"

#include <cstdint>
#include <fmt/core.h>

extern "C" {
[[gnu::visibility("default")]] const char* volatile cldbg_arguments;
}

namespace cldbg::layer {
namespace {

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
std::string describe_set(cl_command_queue queue, cl_kernel kernel, cl_uint index,
                         const GivenArgument& set) {
  const auto space = ask<cl_kernel_arg_address_qualifier>(next.clGetKernelArgInfo, kernel, index,
                                                          CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  const std::string type =
      ask_text(next.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
    return fmt::format("memory {} 0", set.size);
  if (!set.handle<void*>())
    return "";
  if (type == "sampler_t")
    return "sampler " + format_sampler(settings_of(set.handle<cl_sampler>()));
  if (space != CL_KERNEL_ARG_ADDRESS_GLOBAL && space != CL_KERNEL_ARG_ADDRESS_CONSTANT)
    return "";
  auto* memory = set.handle<cl_mem>();
  if (type.ends_with('*'))
    return fmt::format("memory {} {}",
                       ask<std::size_t>(next.clGetMemObjectInfo, memory, CL_MEM_SIZE),
                       reinterpret_cast<std::uintptr_t>(memory));
  return type.starts_with("image") ? describe_pixels(queue, memory) : "";
}

} // namespace

ShownArguments::ShownArguments(cl_command_queue queue, cl_kernel kernel) : text_(name_of(kernel)) {
  const std::vector<GivenArgument> given = given_arguments(kernel).values;
  for (cl_uint index = 0; index < given.size(); ++index)
    if (const std::string line = describe_set(queue, kernel, index, given[index]); !line.empty())
      text_ += fmt::format("\n{} {}", index, line);
  cldbg_arguments = text_.c_str();
}

ShownArguments::~ShownArguments() {
  cldbg_arguments = nullptr;
}

std::vector<ParameterUse> parameter_uses(cl_kernel kernel) {
  std::vector<ParameterUse> uses(ask<cl_uint>(next.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  for (cl_uint at = 0; at < uses.size(); ++at) {
    uses[at].name = ask_text(next.clGetKernelArgInfo, kernel, at, CL_KERNEL_ARG_NAME);
    const auto qualifiers = ask<cl_kernel_arg_type_qualifier>(next.clGetKernelArgInfo, kernel, at,
                                                              CL_KERNEL_ARG_TYPE_QUALIFIER);
    const auto access = ask<cl_kernel_arg_access_qualifier>(next.clGetKernelArgInfo, kernel, at,
                                                            CL_KERNEL_ARG_ACCESS_QUALIFIER);
    if (!uses[at].name.empty())
      uses[at].access =
          (qualifiers & CL_KERNEL_ARG_TYPE_CONST) || access == CL_KERNEL_ARG_ACCESS_READ_ONLY
              ? ParameterUse::Access::reads
              : ParameterUse::Access::may_write;
  }
  return uses;
}

} // namespace cldbg::layer
