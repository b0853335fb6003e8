#include "lib/observe/layer/layer.hpp"

#include "lib/observe/layer/calls.hpp"
#include "lib/observe/layer/declarations.hpp"
#include "lib/observe/layer/kernel_arguments.hpp"
#include "lib/observe/layer/registry.hpp"

#include <CL/cl_layer.h>
#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <thread>

namespace cldbg::layer {
namespace {

std::atomic<long> pending_user_events;
std::atomic<long> pending_callbacks;

struct PendingUserEvent {
  PendingUserEvent() { ++pending_user_events; }
  ~PendingUserEvent() { --pending_user_events; }
  PendingUserEvent(const PendingUserEvent&) = delete;
  PendingUserEvent& operator=(const PendingUserEvent&) = delete;
};

// One is pending until the application completes it, or releases it and so never will.
using UserEvents = Registry<cl_event, std::shared_ptr<PendingUserEvent>>;
UserEvents& user_events = immortal<UserEvents>();

cl_event create_user_event(cl_context context, cl_int* code) {
  return user_events.add(next.clCreateUserEvent(context, code),
                         std::make_shared<PendingUserEvent>());
}

cl_int set_user_event_status(cl_event event, cl_int status) {
  const cl_int code = next.clSetUserEventStatus(event, status);
  if (code == CL_SUCCESS)
    user_events.replace(event, nullptr);
  return code;
}

cl_int retain_event(cl_event event) {
  user_events.retain(event);
  return next.clRetainEvent(event);
}

cl_int release_event(cl_event event) {
  user_events.release(event);
  return next.clReleaseEvent(event);
}

using EventCallback = void(CL_CALLBACK*)(cl_event, cl_int, void*);

cl_int set_event_callback(cl_event event, cl_int when, EventCallback callback, void* data) {
  if (!callback)
    return next.clSetEventCallback(event, when, callback, data);
  using Call = std::pair<EventCallback, void*>;
  const EventCallback forward = [](cl_event subject, cl_int status, void* stored) {
    const std::unique_ptr<Call> call(static_cast<Call*>(stored));
    call->first(subject, status, call->second);
    --pending_callbacks;
  };
  auto* call = new Call(callback, data);
  ++pending_callbacks;
  const cl_int code = next.clSetEventCallback(event, when, forward, call);
  if (code != CL_SUCCESS) {
    delete call;
    --pending_callbacks;
  }
  return code;
}

cl_icd_dispatch table;

cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* after,
                    cl_event* event) {
  const std::size_t one = 1;
  return table.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, count, after, event);
}

// ocl-icd cuts the variable at its colons while it reads it, and children would inherit the rest.
void mend_list_of_layers() {
  const char* cut = std::getenv("OPENCL_LAYERS");
  const char* whole = std::getenv("CLDBG_LAYERS");
  if (cut && whole && std::string_view(whole).starts_with(cut + std::string(":")))
    setenv("OPENCL_LAYERS", whole, 1);
}

} // namespace

cl_icd_dispatch next;

std::string own(char* text) {
  const std::unique_ptr<char, void (*)(void*)> owner(text, std::free);
  return text ? text : "";
}

std::string name_of(cl_kernel kernel) {
  return ask_text(next.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
}

cl_program program_of(cl_kernel kernel) {
  return ask<cl_program>(next.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
}

bool is_out_of_order(cl_command_queue queue) {
  return ask<cl_command_queue_properties>(next.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

std::string source_of(cl_program program) {
  // Applications often count a piece's final NUL in its length.
  std::vector<char> text = ask_list<char>(next.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
  std::erase(text, '\0');
  return {text.begin(), text.end()};
}

std::map<std::string, std::string> sources_of(cl_uint count, const cl_program* headers,
                                              const char** names) {
  std::map<std::string, std::string> sources;
  for (cl_uint at = 0; at < count; ++at)
    sources.emplace(names[at], source_of(headers[at]));
  return sources;
}

std::vector<cl_device_id> devices_to_build(cl_program program, cl_uint count,
                                           const cl_device_id* devices) {
  if (devices && count > 0)
    return {devices, devices + count};
  return ask_list<cl_device_id>(next.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
}

bool has_compiled(cl_int code) {
  return code == CL_SUCCESS || code == CL_BUILD_PROGRAM_FAILURE ||
         code == CL_COMPILE_PROGRAM_FAILURE || code == CL_LINK_PROGRAM_FAILURE;
}

cl_int call_back(cl_int code, cl_program program, BuildCallback callback, void* data) {
  if (callback && has_compiled(code))
    callback(program, data);
  return code;
}

bool waiting_may_deadlock() {
  return pending_user_events > 0 || pending_callbacks > 0;
}

bool becomes_safe_to_wait(cl_command_queue queue) {
  constexpr int milliseconds = 200;
  for (int waited = 0; waited < milliseconds && pending_callbacks > 0 && pending_user_events == 0;
       ++waited) {
    next.clFlush(queue);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return !waiting_may_deadlock();
}

void flush_queues_of(cl_uint count, const cl_event* events) {
  for (cl_uint at = 0; events && at < count; ++at)
    if (auto* queue =
            ask<cl_command_queue>(next.clGetEventInfo, events[at], CL_EVENT_COMMAND_QUEUE))
      next.clFlush(queue);
}

} // namespace cldbg::layer

using cldbg::layer::next;

extern "C" {

[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info what, size_t size, void* value,
                                                     size_t* needed) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (what != CL_LAYER_API_VERSION || (value && size < sizeof version))
    return CL_INVALID_VALUE;
  if (value)
    std::memcpy(value, &version, sizeof version);
  if (needed)
    *needed = sizeof version;
  return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* below,
                                                  cl_uint* own_count,
                                                  const cl_icd_dispatch** own_table) {
  using namespace cldbg::layer;
  // Named twice in OPENCL_LAYERS, it would call itself without end.
  if (!below || !own_count || !own_table || next.clBuildProgram)
    return CL_INVALID_VALUE;
  *own_count = std::min<cl_uint>(count, sizeof table / sizeof(void*));
  std::memcpy(&next, below, *own_count * sizeof(void*));
  table = next;
  table.clCreateUserEvent = create_user_event;
  table.clSetUserEventStatus = set_user_event_status;
  table.clRetainEvent = retain_event;
  table.clReleaseEvent = release_event;
  table.clSetEventCallback = set_event_callback;
  mend_list_of_layers();
  if (install(table)) {
    accept_declarations(table);
    watch_kernel_arguments(table);
    watch_calls(table);
  }
  // It is counted and watched as the launch that it is.
  table.clEnqueueTask = enqueue_task;
  *own_table = &table;
  return CL_SUCCESS;
}

// Khronos's loader calls this one instead. The layer needs no clDeinitLayer: it is never unloaded.
[[gnu::visibility("default")]] cl_int
clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch* below, cl_uint* own_count,
                          const cl_icd_dispatch** own_table, const cl_ulong* /*properties*/) {
  return clInitLayer(count, below, own_count, own_table);
}

// A layer must not link the loader. These let the host library call what lies below it instead.

cl_int clGetPlatformIDs(cl_uint count, cl_platform_id* ids, cl_uint* found) {
  return next.clGetPlatformIDs(count, ids, found);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint count,
                      cl_device_id* ids, cl_uint* found) {
  return next.clGetDeviceIDs(platform, type, count, ids, found);
}

#define CLDBG_FORWARD_QUERY(name, Subject)                                                         \
  cl_int name(Subject subject, cl_uint what, size_t size, void* value, size_t* needed) {           \
    return next.name(subject, what, size, value, needed);                                          \
  }
CLDBG_FORWARD_QUERY(clGetPlatformInfo, cl_platform_id)
CLDBG_FORWARD_QUERY(clGetDeviceInfo, cl_device_id)
CLDBG_FORWARD_QUERY(clGetProgramInfo, cl_program)

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_uint what, size_t size,
                             void* value, size_t* needed) {
  return next.clGetProgramBuildInfo(program, device, what, size, value, needed);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* lengths, cl_int* code) {
  return next.clCreateProgramWithSource(context, count, texts, lengths, code);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries,
                                     cl_int* statuses, cl_int* code) {
  return next.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, code);
}

cl_int clReleaseProgram(cl_program program) {
  return next.clReleaseProgram(program);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, cldbg::layer::BuildCallback callback, void* data) {
  return next.clBuildProgram(program, count, devices, options, callback, data);
}

} // extern "C"
