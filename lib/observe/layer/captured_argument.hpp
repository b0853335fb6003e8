// A kernel's arguments as LAUNCH words and files.
#pragma once

#include "lib/observe/layer/layer.hpp"
#include "lib/opencl/source/info.hpp"

#include <optional>

namespace cldbg::layer {

// What clSetKernelArg was given.
struct GivenArgument {
  std::size_t size = 0;
  std::optional<std::string> bytes; // None for __local memory.
};

struct CapturedArgument {
  std::string name;
  std::string value; // Before "@FILE", if it has contents; otherwise all of it.
  std::string bytes; // The contents of a value that has no exact spelling.
  cl_mem memory = nullptr;
  std::size_t size = 0; // Of the memory.
  std::vector<std::size_t> image_region;
  bool may_change = false;
};

// Throws Error with the reason, if "cldbg run" could not repeat one of them.
std::vector<CapturedArgument> describe_arguments(const SourceFunction& kernel,
                                                 const std::vector<GivenArgument>& given);

// The memory's contents, once the events have completed. Throws Error.
std::string read_memory(const CapturedArgument& argument, cl_command_queue queue, cl_uint count,
                        const cl_event* after);

} // namespace cldbg::layer
