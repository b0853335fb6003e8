#include "lib/observe/layer/captured_argument.hpp"

#include "lib/base/support/error.hpp"
#include "lib/observe/layer/image_queries.hpp"
#include "lib/opencl/launch/argument.hpp"

#include <algorithm>

namespace cldbg::layer {
namespace {

using Kind = SourceType::Kind;

constexpr std::size_t image_origin[3] = {};

// Without a prefix, the parameter's own type reads the file.
std::string type_prefix(const SourceType& type, std::size_t bytes) {
  const bool fits = element_type(type) && type.size > 0 && bytes % type.size == 0;
  return fits && type.kind != Kind::union_type ? "" : "as:uchar:";
}

void describe_image(CapturedArgument& argument) {
  const ImageShape shape = shape_of(argument.memory);
  const std::string format = format_image_format(shape.format);
  if (format.empty())
    throw Error("'" + argument.name + "' is an image of a format that has no spelling");
  argument.value = "image:" + format_image_sizes(shape.sizes) + ":" + format + ":";
  argument.size = shape.bytes();
  argument.image_region = shape.sizes;
  argument.image_region.resize(3, 1);
}

void describe_value(CapturedArgument& argument, const SourceType& type, const std::string& bytes) {
  if (type.kind == Kind::scalar || type.kind == Kind::vector)
    if (const auto element = element_type(type); element && element->size == bytes.size()) {
      for (const Leaf& leaf : element->leaves)
        argument.value += (argument.value.empty() ? "" : ",") +
                          format_scalar(leaf.scalar, bytes.data() + leaf.offset);
      if (argument.value.find("nan") == std::string::npos) // Text would lose its payload.
        return;
    }
  argument.value = "as:uchar:";
  argument.bytes = bytes;
}

CapturedArgument describe(const SourceParameter& parameter, const GivenArgument& given) {
  CapturedArgument argument{parameter.name};
  const SourceType& type = parameter.type;
  if (given.size == 0)
    throw Error("'" + parameter.name + "' is a pointer to shared or device memory, or was not set");
  if (type.kind == Kind::sampler) {
    argument.value = format_sampler(settings_of(given.handle<cl_sampler>()));
  } else if (takes_memory(parameter)) {
    argument.memory = given.handle<cl_mem>();
    argument.may_change = may_write(parameter);
    if (!argument.memory) {
      argument.value = "null";
    } else if (type.kind == Kind::image) {
      describe_image(argument);
    } else {
      argument.size = ask<std::size_t>(next.clGetMemObjectInfo, argument.memory, CL_MEM_SIZE);
      argument.value = type_prefix(type, argument.size);
    }
  } else if (parameter.is_pointer) {
    const std::string prefix = type_prefix(type, given.size);
    argument.value =
        prefix + "local:" + std::to_string(given.size / (prefix.empty() ? type.size : 1));
  } else if (type.kind == Kind::other || !given.bytes) {
    throw Error("'" + parameter.name + "' is a " + parameter.spelling);
  } else {
    describe_value(argument, type, *given.bytes);
  }
  return argument;
}

bool overlap(const CapturedArgument& first, const CapturedArgument& second) {
  const auto place = [](cl_mem memory) {
    // An image may lie in a buffer that is a part of another.
    std::size_t start = 0;
    while (auto* parent =
               ask<cl_mem>(next.clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT)) {
      start += ask<std::size_t>(next.clGetMemObjectInfo, memory, CL_MEM_OFFSET);
      memory = parent;
    }
    return std::pair(memory, start);
  };
  const auto [first_whole, first_start] = place(first.memory);
  const auto [second_whole, second_start] = place(second.memory);
  return first_whole == second_whole && first_start < second_start + second.size &&
         second_start < first_start + first.size;
}

} // namespace

std::vector<CapturedArgument> describe_arguments(const SourceFunction& kernel,
                                                 const std::vector<GivenArgument>& given) {
  std::vector<CapturedArgument> arguments;
  for (std::size_t at = 0; at < kernel.parameters.size(); ++at) {
    CapturedArgument argument =
        describe(kernel.parameters[at], at < given.size() ? given[at] : GivenArgument{});
    if (argument.name.empty())
      argument.name = std::to_string(at);
    argument.owner = at;
    for (CapturedArgument& earlier : arguments) {
      if (!argument.memory || !earlier.memory)
        continue;
      if (argument.memory == earlier.memory) {
        earlier.may_change |= argument.may_change;
        argument = {.name = argument.name, .value = "same:" + earlier.name, .owner = earlier.owner};
      } else if ((argument.may_change || earlier.may_change) && overlap(argument, earlier)) {
        throw Error("'" + earlier.name + "' and '" + argument.name + "' overlap");
      }
    }
    arguments.push_back(std::move(argument));
  }
  return arguments;
}

void check(cl_int code, const std::string& action) {
  if (code != CL_SUCCESS)
    throw Error(action + ": " + (cldbg_error_name(code) ? cldbg_error_name(code) : "it failed"));
}

void keep_order(cl_command_queue queue) {
  if (is_out_of_order(queue))
    check(next.clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr), "a barrier");
}

std::shared_ptr<_cl_mem> new_buffer(cl_context context, std::size_t size) {
  cl_int code = CL_SUCCESS;
  cl_mem buffer = next.clCreateBuffer(context, 0, size, nullptr, &code);
  check(code, "a buffer of " + std::to_string(size) + " bytes");
  return {buffer, next.clReleaseMemObject};
}

void copy_to_buffer(const CapturedArgument& argument, cl_mem buffer, cl_command_queue queue,
                    cl_uint count, const cl_event* after) {
  check(argument.image_region.empty()
            ? next.clEnqueueCopyBuffer(queue, argument.memory, buffer, 0, 0, argument.size, count,
                                       after, nullptr)
            : next.clEnqueueCopyImageToBuffer(queue, argument.memory, buffer, image_origin,
                                              argument.image_region.data(), 0, count, after,
                                              nullptr),
        "copying '" + argument.name + "'");
  keep_order(queue);
}

void copy_from_buffer(const CapturedArgument& argument, cl_mem buffer, cl_command_queue queue) {
  check(argument.image_region.empty()
            ? next.clEnqueueCopyBuffer(queue, buffer, argument.memory, 0, 0, argument.size, 0,
                                       nullptr, nullptr)
            : next.clEnqueueCopyBufferToImage(queue, buffer, argument.memory, 0, image_origin,
                                              argument.image_region.data(), 0, nullptr, nullptr),
        "restoring '" + argument.name + "'");
  keep_order(queue);
}

std::string read_memory(const CapturedArgument& argument, cl_command_queue queue, cl_uint count,
                        const cl_event* after) {
  const std::string action = "reading '" + argument.name + "'";
  const std::size_t* region = argument.image_region.data();
  const bool is_image = !argument.image_region.empty();
  std::string bytes(argument.size, '\0');
  const auto flags = ask<cl_mem_flags>(next.clGetMemObjectInfo, argument.memory, CL_MEM_FLAGS);
  if (!(flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))) {
    check(is_image ? next.clEnqueueReadImage(queue, argument.memory, CL_TRUE, image_origin, region,
                                             0, 0, bytes.data(), count, after, nullptr)
                   : next.clEnqueueReadBuffer(queue, argument.memory, CL_TRUE, 0, bytes.size(),
                                              bytes.data(), count, after, nullptr),
          action);
    return bytes;
  }

  // The host may not read it, but the device may copy it.
  auto* context = ask<cl_context>(next.clGetMemObjectInfo, argument.memory, CL_MEM_CONTEXT);
  const std::shared_ptr<_cl_mem> copy = new_buffer(context, bytes.size());
  copy_to_buffer(argument, copy.get(), queue, count, after);
  return read_memory({.name = argument.name, .memory = copy.get(), .size = bytes.size()}, queue, 0,
                     nullptr);
}

} // namespace cldbg::layer
