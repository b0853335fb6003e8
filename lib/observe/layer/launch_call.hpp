#pragma once

#include "lib/observe/layer/layer.hpp"
#include "lib/opencl/launch/launch.hpp"

namespace cldbg::layer {

// The arguments of clEnqueueNDRangeKernel.
struct LaunchCall {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint dimensions;
  const size_t *offset, *global, *local;
  cl_uint wait_count;
  const cl_event* waits;
  cl_event* event;

  // Its kernel's name and its sizes.
  Launch described() const {
    const auto sizes = [this](const size_t* given) {
      return given ? Sizes(given, given + dimensions) : Sizes{};
    };
    return {name_of(kernel), sizes(global), sizes(local), sizes(offset)};
  }

  cl_int enqueue() const {
    return next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count,
                                       waits, event);
  }
};

} // namespace cldbg::layer
