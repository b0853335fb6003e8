#include "lib/observe/layer/instrumented_launch.hpp"

#include "lib/opencl/source/compiler.hpp"
#include "lib/opencl/toolchains/missing_symbols.hpp"

namespace cldbg::layer {

InstrumentedKernel::InstrumentedKernel(const LaunchCall& call, const SavedLaunch& saved)
    : context_(ask<cl_context>(next.clGetCommandQueueInfo, call.queue, CL_QUEUE_CONTEXT)),
      device_(ask<cl_device_id>(next.clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE)),
      name_(saved.launch().kernel), compilation_(saved.source()->compilation) {
  if (!saved.source()->spirv.empty())
    throw Error("its program is SPIR-V, and has no source");
}

SourceView InstrumentedKernel::view(const Emitter& emitter) const {
  return view_source(compilation_, device_compiler(next, context_, device_), emitter);
}

std::shared_ptr<_cl_kernel> InstrumentedKernel::build(const std::string& text) const {
  supply_missing_symbols(device_);
  const char* source = text.c_str();
  cl_int code = CL_SUCCESS;
  cl_program created = next.clCreateProgramWithSource(context_, 1, &source, nullptr, &code);
  check(code, "clCreateProgramWithSource");
  const std::shared_ptr<_cl_program> program(created, next.clReleaseProgram);
  const std::string options = compilation_.options + " -w";
  if (next.clBuildProgram(created, 1, &device_, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    throw Error("it builds, but not with cldbg's code in it: " +
                first_error(own(cldbg_build_log(created, device_, nullptr))));
  cl_kernel kernel = next.clCreateKernel(created, name_.c_str(), &code);
  check(code, "clCreateKernel");
  return {kernel, next.clReleaseKernel};
}

void enqueue_instead(LaunchCall call, cl_kernel built, cl_mem state) {
  cl_uint index = 0;
  for (const GivenArgument& given : given_arguments(call.kernel).values)
    check(next.clSetKernelArg(built, index++, given.size,
                              given.bytes ? given.bytes->data() : nullptr),
          "clSetKernelArg");
  check(next.clSetKernelArg(built, index, sizeof(cl_mem), &state), "clSetKernelArg");
  call.kernel = built;
  check(call.enqueue(), "it does not start with cldbg's code in it");
  keep_order(call.queue);
}

} // namespace cldbg::layer
