// Saves, searches or checks each launch that is wanted, or names it as missed.

#include "lib/base/support/heartbeat.hpp"
#include "lib/host/traits.h"
#include "lib/observe/layer/calls.hpp"
#include "lib/observe/layer/extensions.hpp"
#include "lib/observe/layer/launch_checks.hpp"
#include "lib/observe/layer/saved_launch.hpp"
#include "lib/opencl/toolchains/fatal_errors.hpp"

#include <algorithm>

namespace cldbg::layer {
namespace {

// Counts the launch.
bool is_wanted(const std::string& kernel) {
  static std::mutex mutex;
  static auto& launches_of = immortal<std::map<std::string, std::uint64_t>>();
  const CaptureSettings& settings = capture_settings();
  if (!settings.kernels.empty() && std::ranges::count(settings.kernels, kernel) == 0)
    return false;
  const std::lock_guard lock(mutex);
  const std::uint64_t earlier = launches_of[kernel]++;
  return earlier >= settings.skip && earlier - settings.skip < settings.count;
}

void discard(const SavedLaunch& saved) {
  std::error_code ignored;
  fs::remove_all(saved.folder(), ignored);
}

// Throws before it has made the launch, and not after.
cl_int capture_launch(LaunchCall call) {
  const CaptureLog log(capture_settings().folder);
  SavedLaunch saved(call);
  fs::path file;
  try {
    file = saved.save_input();
    note_device_of(call.queue);
    log.add({"launch", file, std::to_string(saved.bytes())});
  } catch (const std::exception&) {
    discard(saved);
    throw;
  }

  cl_event own_event = nullptr;
  call.event = call.event ? call.event : &own_event;
  const cl_int code = call.enqueue();
  try {
    if (code == CL_SUCCESS) {
      saved.save_output(*call.event);
    } else {
      log.add({"refused", file, std::to_string(code)});
      discard(saved);
    }
  } catch (const std::exception& failure) {
    miss("the output of " + saved.launch().kernel, failure);
  }
  if (own_event)
    next.clReleaseEvent(own_event);
  return code;
}

cl_int make_wanted_launch(const LaunchCall& call) {
  static std::recursive_mutex launching;
  if (!call.global || std::count(call.global, call.global + call.dimensions, 0) > 0)
    throw LeftOut("it has no work-items");
  flush_queues_of(call.wait_count, call.waits);
  if (!becomes_safe_to_wait(call.queue))
    throw Error("waiting for it might never end: a user event or an event callback is pending");
  const std::lock_guard one_at_a_time(launching);
  static Heartbeat heartbeat;
  heartbeat.report("launch", launch_number());
  auto* device = ask<cl_device_id>(next.clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE);
  const char* mark = cldbg_profile_traits(cldbg_device_profile(device))->fatal_error_mark;
  FatalErrorWatch fatal_errors(mark);
  cl_int code = CL_SUCCESS;
  if (capture_settings().task == CaptureSettings::Task::save)
    code = capture_launch(call);
  else if (capture_settings().task == CaptureSettings::Task::check)
    check_and_count(call);
  else if (search_is_over() || !search_launch(call))
    code = call.enqueue();
  if (mark)
    next.clFinish(call.queue);
  if (const std::string cause = fatal_errors.finish(); !cause.empty())
    miss("the output of " + name_in_source(call.kernel), Error("the runtime gave up: " + cause));
  return code;
}

cl_int launch(const LaunchCall& call) {
  const std::string name = name_in_source(call.kernel);
  const std::uint64_t only = capture_settings().launch;
  if (name.empty() || call.dimensions < 1 || call.dimensions > 3 || search_is_over() ||
      (only != 0 && only != launch_number()) || !is_wanted(name))
    return call.enqueue();
  try {
    return make_wanted_launch(call);
  } catch (const std::exception& failure) {
    const cl_int code = call.enqueue();
    if (code == CL_SUCCESS) // Else there was nothing to miss.
      miss(name, failure);
    return code;
  }
}

constexpr char record_launch[] = "clCommandNDRangeKernelKHR";

// The types that cl_khr_command_buffer has renamed between its versions are void here.
cl_int record_in_command_buffer(void* buffer, cl_command_queue queue, const void* properties,
                                cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                                const size_t* global, const size_t* local, cl_uint count,
                                const cl_uint* after, cl_uint* point, void* command) {
  const cl_int code =
      call_extension(record_launch, kernel, buffer, queue, properties, kernel, dimensions, offset,
                     global, local, count, after, point, command);
  if (code != CL_SUCCESS)
    return code;
  note_launch_in(program_of(kernel));
  if (const std::string name = name_in_source(kernel); is_wanted(name))
    miss(name, Error("it is launched from a command buffer"));
  return code;
}

void* wrap_command_buffers(const char* name, void* function) {
  return function && std::string_view(name) == record_launch
             ? reinterpret_cast<void*>(record_in_command_buffer)
             : function;
}

} // namespace

void install_capture_launches(cl_icd_dispatch& table) {
  table.clEnqueueNDRangeKernel = [](auto queue, cl_kernel kernel, auto... rest) {
    const cl_int code = launch({queue, kernel, rest...});
    if (code == CL_SUCCESS)
      note_launch_in(program_of(kernel));
    return code;
  };
  table.clGetExtensionFunctionAddress = [](const char* name) {
    return wrap_command_buffers(name, next.clGetExtensionFunctionAddress(name));
  };
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
    return wrap_command_buffers(name,
                                next.clGetExtensionFunctionAddressForPlatform(platform, name));
  };
}

} // namespace cldbg::layer
