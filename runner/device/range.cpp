#include "runner/device/range.hpp"

#include "lib/opencl/launch/groups.hpp"
#include "lib/opencl/launch/numbers.hpp"
#include "lib/opencl/toolchains/fatal_errors.hpp"
#include "runner/device/memory.hpp"

#include <CL/cl_ext.h>
#include <algorithm>
#include <cassert>
#include <fmt/core.h>

namespace cldbg {
namespace {

Sizes in_three_dimensions(Sizes sizes) {
  sizes.resize(3, 1);
  return sizes;
}

void apply_required_group(const Kernel& kernel, const Launch& launch, Range& range) {
  Sizes required = kernel.required_group;
  while (required.size() > range.global.size() && required.back() == 1)
    required.pop_back();
  const std::string demand = fmt::format("{} has reqd_work_group_size({})", kernel.signature.name,
                                         format_sizes(kernel.required_group));
  if (!range.local.empty() && in_three_dimensions(range.local) != kernel.required_group)
    throw Error(demand + "; give --local " + format_sizes(required) + " or leave it out");
  if (required.size() > range.global.size() ||
      (launch.global.empty() && range.global[0] % required[0]))
    throw Error(demand + "; give --global " + format_sizes(required) + " or a multiple");
  range.local = required;
}

void check_range(const Device& device, const Kernel& kernel, const Range& range) {
  for (const auto& [option, sizes] :
       {std::pair{"--local", range.local}, {"--offset", range.offset}})
    if (!sizes.empty() && sizes.size() != range.global.size())
      throw Error(fmt::format("{} {} and --global {} differ in their number of dimensions", option,
                              format_sizes(sizes), format_sizes(range.global)));
  product_of(range.global, "--global");
  for (std::size_t at = 0; at < range.global.size(); ++at) {
    const std::size_t offset = range.offset.empty() ? 0 : range.offset[at];
    if (offset > device.limits.work_items || range.global[at] > device.limits.work_items - offset)
      throw Error("--global and --offset reach beyond the device's size_t");
    if (!range.local.empty() && range.local[at] > device.limits.group_sizes.at(at))
      throw Error(fmt::format("--local {} exceeds the device's largest work-group, {}",
                              format_sizes(range.local), format_sizes(device.limits.group_sizes)));
  }
  // CL_KERNEL_WORK_GROUP_SIZE is no such limit: NVIDIA gives 256 for kernels that run with 1,024.
  if (product_of(range.local, "--local") > device.limits.group_size)
    throw Error(
        fmt::format("--local {} exceeds the {} work-items that a group can have on the device",
                    format_sizes(range.local), device.limits.group_size));

  // PoCL counts groups in 32 bits: beyond that it aborts, or silently runs only some.
  const std::size_t group = range.local.empty() ? kernel.group_size : product_of(range.local);
  if (product_of(range.global) / group > UINT32_MAX)
    throw Error(fmt::format("--global {} makes more than {} work-groups",
                            format_sizes(range.global), UINT32_MAX));
}

const std::size_t* or_null(const Sizes& sizes) {
  return sizes.empty() ? nullptr : sizes.data();
}

Sizes reported_group_size(const Device& device, const Range& range) {
  const DeviceProgram program = {.handle = build_emitted(device, {}, group_reporter)};
  cl_int code = CL_SUCCESS;
  cl_kernel handle = clCreateKernel(program.handle.get(), "report", &code);
  check(code, "clCreateKernel");
  const Kernel reporter = {{handle, clReleaseKernel}};
  const Memory memory(device, {{builtin_element("uint"), 3, [](auto, auto, char*) {}}}, {});
  cl_mem buffer = memory.handle();
  check(clSetKernelArg(handle, 0, sizeof(cl_mem), &buffer), "clSetKernelArg");
  run_kernel(device, reporter, range);
  Sizes local;
  memory.read([&](std::string_view bytes) {
    while (local.size() < range.global.size())
      local.push_back(load<cl_uint>(&bytes[sizeof(cl_uint) * local.size()]));
  });
  return local;
}

} // namespace

Range settle_range(const Device& device, const Kernel& kernel, const Launch& launch, bool debug) {
  Range range{launch.global.empty() ? Sizes{default_global_size} : launch.global, launch.local,
              launch.offset};
  if (!kernel.required_group.empty())
    apply_required_group(kernel, launch, range);
  // In larger groups, some runtimes show a debugger each private variable as an array.
  if (debug && range.local.empty())
    range.local.assign(range.global.size(), 1);
  check_range(device, kernel, range);
  return range;
}

Sizes group_size_of(const Device& device, const Kernel& kernel, const Range& range) {
  if (!range.local.empty())
    return range.local;
  if (!cldbg_device_has_extension(device.id, "cl_khr_suggested_local_work_size"))
    return reported_group_size(device, range);
  const auto suggest = reinterpret_cast<decltype(&clGetKernelSuggestedLocalWorkSizeKHR)>(
      clGetExtensionFunctionAddressForPlatform(cldbg_device_platform(device.id, nullptr),
                                               "clGetKernelSuggestedLocalWorkSizeKHR"));
  Sizes local(range.global.size());
  check(suggest(device.queue.get(), kernel.handle.get(), range.global.size(), or_null(range.offset),
                range.global.data(), local.data()),
        "clGetKernelSuggestedLocalWorkSizeKHR");
  return local;
}

double run_kernel(const Device& device, const Kernel& kernel, const Range& range) {
  assert(range.local.empty() || range.local.size() == range.global.size());
  assert(range.offset.empty() || range.offset.size() == range.global.size());
  FatalErrorWatch fatal_errors(device.fatal_error_mark);
  std::fflush(stdout); // The kernel's printf may bypass this stream's buffer.
  cl_event event = nullptr;
  const cl_int code = clEnqueueNDRangeKernel(
      device.queue.get(), kernel.handle.get(), range.global.size(), or_null(range.offset),
      range.global.data(), or_null(range.local), 0, nullptr, &event);
  // Only the runtime knows whether it allows a smaller last group.
  const auto divides = [](std::size_t local, std::size_t global) { return global % local == 0; };
  if (code != CL_SUCCESS && !range.local.empty() &&
      !std::ranges::equal(range.local, range.global, divides))
    throw Error(fmt::format("--global {} is not a multiple of the work-group size {}",
                            format_sizes(range.global), format_sizes(range.local)));
  // NVIDIA gives the second error when a group needs more registers than it has.
  if ((code == CL_INVALID_WORK_GROUP_SIZE || code == CL_OUT_OF_RESOURCES) &&
      product_of(range.local) > kernel.group_size)
    throw Error(fmt::format("the device refuses groups of {} for {} ({}); it promises only {} "
                            "work-items in a group",
                            format_sizes(range.local), kernel.signature.name,
                            cldbg_error_name(code), kernel.group_size));
  check(code, "clEnqueueNDRangeKernel");
  const Shared<cl_event> owner(event, clReleaseEvent);
  check(clFinish(device.queue.get()), "the kernel failed: clFinish");
  check(clWaitForEvents(1, &event), "the kernel failed: clWaitForEvents");
  if (const std::string cause = fatal_errors.finish(); !cause.empty())
    throw Error(device.name.platform + " gave up: " + cause);
  const auto time_of = [&](cl_profiling_info moment) {
    cl_ulong nanoseconds = 0;
    check(clGetEventProfilingInfo(event, moment, sizeof nanoseconds, &nanoseconds, nullptr),
          "clGetEventProfilingInfo");
    return nanoseconds;
  };
  return static_cast<double>(time_of(CL_PROFILING_COMMAND_END) -
                             time_of(CL_PROFILING_COMMAND_START)) /
         1e6;
}

} // namespace cldbg
