#include "runner/device/device.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/toolchains/missing_symbols.hpp"

#include <algorithm>
#include <dlfcn.h>
#include <fmt/core.h>
#include <regex.h>

#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>

namespace cldbg {
namespace {

DeviceLimits limits_of(const cl::Device& device) {
  return {.buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
          .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
          .local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
          .constant_bytes = device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>(),
          .work_items = device.getInfo<CL_DEVICE_ADDRESS_BITS>() == 32 ? UINT32_MAX : SIZE_MAX,
          .group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
          .group_sizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>(),
          .image2d_sizes = {device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>(),
                            device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>()},
          .image3d_sizes = {device.getInfo<CL_DEVICE_IMAGE3D_MAX_WIDTH>(),
                            device.getInfo<CL_DEVICE_IMAGE3D_MAX_HEIGHT>(),
                            device.getInfo<CL_DEVICE_IMAGE3D_MAX_DEPTH>()},
          .image_layers = device.getInfo<CL_DEVICE_IMAGE_MAX_ARRAY_SIZE>(),
          .images = device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_TRUE};
}

unsigned language_of(const cl::Device& device) {
  const std::string text = device.getInfo<CL_DEVICE_OPENCL_C_VERSION>(); // "OpenCL C 1.2 ..."
  const auto dot = text.find('.');
  if (dot == text.npos || dot == 0)
    return 10;
  return (text[dot - 1] - '0') * 10 + (text[dot + 1] - '0');
}

DeviceName name_of(const cl::Device& device) {
  return {cl::Platform(cldbg_device_platform(device(), nullptr)).getInfo<CL_PLATFORM_NAME>(),
          device.getInfo<CL_DEVICE_NAME>(), cldbg_device_profile(device())->name,
          take_string(cldbg_runtime_version(device(), nullptr))};
}

const char* type_name(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_CPU) != 0)
    return "cpu";
  return (type & CL_DEVICE_TYPE_GPU) != 0 ? "gpu" : "other";
}

// PoCL's platform has a version such as "OpenCL 3.0 PoCL 6.0  Linux, RELOC, LLVM 18.1.8, SLEEF".
std::string llvm_of(cl_device_id id) {
  const std::string version =
      cl::Platform(cldbg_device_platform(id, nullptr)).getInfo<CL_PLATFORM_VERSION>();
  constexpr std::string_view label = "LLVM ";
  for (const std::string_view part : split(version, ','))
    if (trim(part).starts_with(label))
      return std::string(trim(part).substr(label.size()));
  return "";
}

// By cl_khr_icd, an object starts with the address of its runtime's table of calls.
std::string library_of(cl_device_id id) {
  Dl_info module = {};
  return dladdr(*reinterpret_cast<void* const*>(id), &module) != 0 ? module.dli_fname : "";
}

DeviceFacts facts_of(cl_device_id id, const std::string& index) {
  const cl::Device device(id, true);
  const DeviceName name = name_of(device);
  const std::string type = type_name(device.getInfo<CL_DEVICE_TYPE>());
  return {.index = index,
          .name = name.device,
          .type = type,
          .platform = name.platform,
          .runtime = name.runtime,
          .version = name.version,
          .llvm = llvm_of(id),
          .library = library_of(id),
          .extensions = device.getInfo<CL_DEVICE_EXTENSIONS>(),
          .images = device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_TRUE,
          .runs_on_host = type == "cpu" && cldbg_device_profile(id)->runs_on_host};
}

cldbg_device_choice choice_of_environment() {
  cldbg_error error;
  cldbg_device_choice choice;
  if (!cldbg_choice_from_environment(&choice, &error))
    throw Error(error.message);
  return choice;
}

cl_device_id required_device(const cldbg_device_choice& choice) {
  cldbg_error error;
  if (cl_device_id id = cldbg_choose_device(&choice, &error))
    return id;
  throw Error(error.message);
}

bool name_matches(const std::string& name, const std::string& pattern) {
  regex_t compiled;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
    throw Error("'" + pattern + "' is not a regular expression");
  const bool matches = regexec(&compiled, name.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return matches;
}

} // namespace

Failure failure_of(const std::string& stage, const std::exception& thrown) {
  const auto* error = dynamic_cast<const Error*>(&thrown);
  const auto* detailed = dynamic_cast<const DetailedError*>(&thrown);
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&thrown) != nullptr;
  return {stage, lacks_memory ? "the host is out of memory" : thrown.what(),
          detailed ? detailed->details : "", error ? error->status() : exit_cannot_run};
}

void check(cl_int code, const std::string& call) {
  const char* name = cldbg_error_name(code);
  if (code != CL_SUCCESS)
    throw Error(fmt::format("{}: {} ({})", call, name ? name : "unknown error", code));
}

std::string take_string(char* text) {
  std::string copy = text ? text : "";
  std::free(text);
  return copy;
}

Device open_device() {
  cl_device_id id = required_device(choice_of_environment());
  const cl::Device facts(id, true);
  Device device{id, cldbg_device_profile(id), name_of(facts), limits_of(facts), language_of(facts)};
  device.fatal_error_mark = device.traits().fatal_error_mark;
  supply_missing_symbols(id);
  cl_int code = CL_SUCCESS;
  cl_context context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, &code);
  check(code, "clCreateContext");
  device.context.reset(context, clReleaseContext);
  cl_command_queue queue = clCreateCommandQueue(context, id, CL_QUEUE_PROFILING_ENABLE, &code);
  check(code, "clCreateCommandQueue");
  device.queue.reset(queue, clReleaseCommandQueue);
  return device;
}

std::vector<DeviceFacts> describe_devices(bool only_chosen) {
  const cldbg_device_choice wanted = choice_of_environment();
  cl_device_id chosen = required_device(wanted);
  std::vector<DeviceFacts> devices;
  for (std::size_t count = 0;; ++count) {
    const std::string index = std::to_string(count);
    const cldbg_device_choice numbered = {wanted.platform, index.c_str(), wanted.type};
    cl_device_id id = cldbg_choose_device(&numbered, nullptr);
    if (id == chosen && (only_chosen || wanted.device))
      return {facts_of(id, index)};
    if (!id)
      return devices;
    devices.push_back(facts_of(id, index));
  }
}

std::string unmet_requirement(const Device& device, const Launch& launch) {
  const Requirements& needs = launch.requirements;
  for (const auto& extension : needs.device_extensions)
    if (!cldbg_device_has_extension(device.id, extension.c_str()))
      return "the device lacks " + extension;
  for (const auto& extension : needs.platform_extensions)
    if (const cl::Platform platform(cldbg_device_platform(device.id, nullptr));
        !std::ranges::count(split_words(platform.getInfo<CL_PLATFORM_EXTENSIONS>()), extension))
      return "the platform lacks " + extension;
  if (!name_matches(device.name.device, needs.device_pattern))
    return "the device's name does not match " + needs.device_pattern;
  if (!name_matches(device.name.platform, needs.platform_pattern))
    return "the platform's name does not match " + needs.platform_pattern;
  if (device.language < needs.least_language)
    return fmt::format("the device has OpenCL C {:.1f}, not {:.1f}", device.language / 10.0,
                       needs.least_language / 10.0);
  if (needs.images && !device.limits.images)
    return "the device has no images";
  for (std::size_t at = 0; needs.local_size_fits && at < launch.local.size(); ++at)
    if (launch.local[at] > device.limits.group_sizes.at(at))
      return "the device has no work-groups of " + format_sizes(launch.local);
  return {};
}

} // namespace cldbg
