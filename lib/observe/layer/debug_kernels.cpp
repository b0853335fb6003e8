// The application is given the copy's kernels, so that every way to set an argument or to launch
// reaches them, extension functions included. For each, a kernel of its own program stays behind.
// That answers queries, and holds the program as the application expects.

#include "lib/observe/layer/debug_layer.hpp"
#include "lib/observe/layer/registry.hpp"

namespace cldbg::layer {
namespace {

struct Original {
  std::shared_ptr<_cl_kernel> kernel;
  std::shared_ptr<void> copy_of_program; // It goes first, while the program's handle is taken.
};

using Originals = Registry<cl_kernel, std::shared_ptr<Original>>;
Originals& originals = immortal<Originals>();

cl_kernel pair_with_original(cl_kernel marked, cl_kernel original) {
  const Original record = {{original, next.clReleaseKernel}, keep_copy_of(program_of(original))};
  return originals.add(marked, std::make_shared<Original>(record));
}

// The kernel to give the application in place of ORIGINAL, which may be null.
cl_kernel marked_kernel_for(cl_kernel original) {
  const auto copy = original ? copy_of(program_of(original)) : nullptr;
  if (!copy)
    return original;
  const std::string name = name_of(original);
  if (cl_kernel marked = next.clCreateKernel(copy.get(), name.c_str(), nullptr))
    return pair_with_original(marked, original);
  tell("unmarked",
       "the kernel " + name + " runs without markers: the runtime cannot make it with them");
  return original;
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* code) {
  return marked_kernel_for(next.clCreateKernel(program, name, code));
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  cl_uint made = 0;
  count = count ? count : &made;
  const cl_int code = next.clCreateKernelsInProgram(program, room, kernels, count);
  for (cl_uint at = 0; code == CL_SUCCESS && kernels && at < *count; ++at)
    kernels[at] = marked_kernel_for(kernels[at]);
  return code;
}

cl_kernel clone_kernel(cl_kernel kernel, cl_int* code) {
  cl_kernel clone = next.clCloneKernel(kernel, code);
  if (clone && original_of(kernel) != kernel)
    if (cl_kernel original = next.clCloneKernel(original_of(kernel), nullptr))
      pair_with_original(clone, original);
  return clone;
}

// Only for the size of __local memory, which the application may ask for.
cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  if (!value && original_of(kernel) != kernel)
    next.clSetKernelArg(original_of(kernel), index, size, value);
  return next.clSetKernelArg(kernel, index, size, value);
}

cl_int get_kernel_info(cl_kernel kernel, cl_kernel_info what, size_t size, void* value,
                       size_t* needed) {
  cl_kernel asked = what == CL_KERNEL_REFERENCE_COUNT ? kernel : original_of(kernel);
  return next.clGetKernelInfo(asked, what, size, value, needed);
}

// The largest group must be one that the copy can run.
cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what,
                      size_t size, void* value, size_t* needed) {
  const auto largest = [device](cl_kernel subject) {
    return ask<size_t>(next.clGetKernelWorkGroupInfo, subject, device, CL_KERNEL_WORK_GROUP_SIZE);
  };
  cl_kernel asked = original_of(kernel);
  if (what == CL_KERNEL_WORK_GROUP_SIZE && largest(kernel) < largest(asked))
    asked = kernel;
  return next.clGetKernelWorkGroupInfo(asked, device, what, size, value, needed);
}

cl_int get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what, size_t size,
                         void* value, size_t* needed) {
  return next.clGetKernelArgInfo(original_of(kernel), index, what, size, value, needed);
}

} // namespace

cl_kernel original_of(cl_kernel kernel) {
  const auto original = originals.find(kernel);
  return original ? original->kernel.get() : kernel;
}

bool has_markers(cl_kernel kernel) {
  return original_of(kernel) != kernel;
}

void install_debug_kernels(cl_icd_dispatch& table) {
  table.clCreateKernel = create_kernel;
  table.clCreateKernelsInProgram = create_kernels;
  table.clCloneKernel = clone_kernel;
  table.clSetKernelArg = set_argument;
  table.clGetKernelInfo = get_kernel_info;
  table.clGetKernelWorkGroupInfo = get_group_info;
  table.clGetKernelArgInfo = get_argument_info;
  table.clRetainKernel = [](cl_kernel kernel) {
    originals.retain(kernel);
    return next.clRetainKernel(kernel);
  };
  table.clReleaseKernel = [](cl_kernel kernel) {
    originals.release(kernel);
    return next.clReleaseKernel(kernel);
  };
}

} // namespace cldbg::layer
