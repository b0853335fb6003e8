#include "runner/device/instrumented_kernel.hpp"

#include "lib/base/support/error.hpp"
#include "runner/device/query.hpp"

#include <utility>

namespace cldbg {

InstrumentedKernel::InstrumentedKernel(const Device& device, const Shared<cl_program>& built,
                                       Kernel plain, std::vector<Argument> arguments,
                                       const Binding& binding)
    : device_(device), kernel_(std::move(plain)) {
  cl_int code = CL_SUCCESS;
  cl_kernel handle = clCreateKernel(built.get(), kernel_.symbol.c_str(), &code);
  check(code, "clCreateKernel");
  kernel_.handle.reset(handle, clReleaseKernel);
  kernel_.group_size = query_value<std::size_t>(clGetKernelWorkGroupInfo, handle, device.id,
                                                CL_KERNEL_WORK_GROUP_SIZE);

  KeptMemory kept;
  for (std::size_t at = 0; at < arguments.size(); ++at)
    if (binding.memory[at]) {
      arguments[at] = SameAs{std::to_string(at)};
      kept[std::to_string(at)] = binding.memory[at];
    }
  binding_ = bind_arguments(device, kernel_, arguments, kept);
}

double InstrumentedKernel::run(const Range& range, cl_mem last_argument) const {
  check(
      clSetKernelArg(kernel_.handle.get(), binding_.memory.size(), sizeof(cl_mem), &last_argument),
      "passing cldbg's buffer: clSetKernelArg");
  try {
    return run_kernel(device_, kernel_, range);
  } catch (const Error& failure) {
    throw Error(std::string("the kernel fails with cldbg's code in it: ") + failure.what());
  }
}

} // namespace cldbg
