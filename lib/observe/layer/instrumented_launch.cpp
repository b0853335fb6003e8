#include "lib/observe/layer/instrumented_launch.hpp"

#include "lib/opencl/source/build_options.hpp"
#include "lib/opencl/source/compiler.hpp"
#include "lib/opencl/toolchains/missing_symbols.hpp"

namespace cldbg::layer {

std::shared_ptr<_cl_kernel> build_kernel(cl_context context, cl_device_id device,
                                         const Compilation& compilation, const std::string& name) {
  const char* source = compilation.text.c_str();
  cl_int code = CL_SUCCESS;
  cl_program created = next.clCreateProgramWithSource(context, 1, &source, nullptr, &code);
  check(code, "clCreateProgramWithSource");
  const std::shared_ptr<_cl_program> program(created, next.clReleaseProgram);
  const std::string options = compilation.options + " -w";
  if (next.clBuildProgram(created, 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    throw Error("it builds, but not with cldbg's code in it: " +
                first_error(own(cldbg_build_log(created, device, nullptr))));
  cl_kernel kernel = next.clCreateKernel(created, name.c_str(), &code);
  check(code, "clCreateKernel");
  return {kernel, next.clReleaseKernel};
}

InstrumentedKernel::InstrumentedKernel(const LaunchCall& call, const ReplaySource& source)
    : context_(ask<cl_context>(next.clGetCommandQueueInfo, call.queue, CL_QUEUE_CONTEXT)),
      device_(ask<cl_device_id>(next.clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE)),
      name_(name_of(call.kernel)), compilation_(source.compilation) {
  if (!source.spirv.empty())
    throw Error("its program is SPIR-V, and has no source");
}

SourceView InstrumentedKernel::view(const Emitter& emitter) const {
  return view_source(compilation_, device_compiler(next, context_, device_), emitter);
}

std::shared_ptr<_cl_kernel> InstrumentedKernel::build(const std::string& text) const {
  supply_missing_symbols(device_);
  return build_kernel(context_, device_, {text, compilation_.options}, name_);
}

std::shared_ptr<_cl_kernel>
InstrumentedKernel::build_for_any_number(const std::string& text) const {
  supply_missing_symbols(device_);
  return build_kernel(context_, device_, {text, without_finite_math(compilation_.options)}, name_);
}

void enqueue_instead(LaunchCall call, cl_kernel built, cl_mem state) {
  cl_uint index = 0;
  const GivenArguments arguments = given_arguments(call.kernel);
  for (const GivenArgument& given : arguments.values)
    check(given.shared ? next.clSetKernelArgSVMPointer(built, index++, *given.shared)
                       : next.clSetKernelArg(built, index++, given.size,
                                             given.bytes ? given.bytes->data() : nullptr),
          "clSetKernelArg");
  if (!arguments.reachable.empty())
    check(next.clSetKernelExecInfo(built, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                   arguments.reachable.size() * sizeof(void*),
                                   arguments.reachable.data()),
          "clSetKernelExecInfo");
  check(next.clSetKernelArg(built, index, sizeof(cl_mem), &state), "clSetKernelArg");
  call.kernel = built;
  check(call.enqueue(), "it does not start with cldbg's code in it");
  keep_order(call.queue);
}

} // namespace cldbg::layer
