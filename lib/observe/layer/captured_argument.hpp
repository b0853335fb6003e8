// A kernel's arguments as LAUNCH words and files.
#pragma once

#include "lib/observe/layer/kernel_arguments.hpp"
#include "lib/opencl/launch/argument.hpp"

namespace cldbg::layer {

struct CapturedArgument {
  std::string name;
  std::string value; // Before "@FILE", if it has contents; otherwise all of it.
  std::string bytes; // The contents of a value that has no exact spelling.
  cl_mem memory = nullptr;
  std::size_t size = 0; // Of the memory.
  std::vector<std::size_t> image_region;
  bool may_change = false;
  std::size_t owner =
      0; // The first argument that has the same memory, and the only one to name it.
};

// Throws Error with the reason, if "cldbg run" could not repeat one of them.
std::vector<CapturedArgument> describe_arguments(const SourceFunction& kernel,
                                                 const std::vector<GivenArgument>& given);

// Throws Error with ACTION and the error's name, unless CODE means success.
void check(cl_int code, const std::string& action);

// Makes the next command of an out-of-order queue follow the earlier ones.
void keep_order(cl_command_queue queue);

// These throw Error. A buffer holds an image's pixels without gaps.
std::shared_ptr<_cl_mem> new_buffer(cl_context context, std::size_t size);
void copy_to_buffer(const CapturedArgument& argument, cl_mem buffer, cl_command_queue queue,
                    cl_uint count, const cl_event* after);
void copy_from_buffer(const CapturedArgument& argument, cl_mem buffer, cl_command_queue queue);

// The memory's contents, once the events have completed. Throws Error.
std::string read_memory(const CapturedArgument& argument, cl_command_queue queue, cl_uint count,
                        const cl_event* after);

} // namespace cldbg::layer
