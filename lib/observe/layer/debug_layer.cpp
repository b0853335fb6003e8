#include "lib/observe/layer/debug_layer.hpp"

#include "lib/debug/shadow/programs.hpp"
#include "lib/observe/layer/calls.hpp"
#include "lib/observe/layer/guest.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <dlfcn.h>
#include <optional>
#include <pthread.h>
#include <set>

extern "C" {
// A word that says what kind of message it is, a newline, and the rest.
[[gnu::visibility("default")]] const char* volatile cldbg_message;
// The extension may leave a string here.
[[gnu::visibility("default")]] char cldbg_reply[1 << 20];
// The extension has a breakpoint here.
[[gnu::visibility("default"), gnu::noinline]] void cldbg_tell_debugger() {
  asm volatile("" ::: "memory");
}
// The extension's answer to the first message.
[[gnu::visibility("default")]] volatile int cldbg_is_debugged;
}

namespace cldbg::layer {
namespace {

std::size_t stack_bytes_alone = SIZE_MAX; // Of a new thread, in the program without this layer.

// A runtime may handle a signal for its kernels, as PoCL does when an integer is divided by zero.
void tell_of_first_launch() {
  struct sigaction action = {};
  Dl_info place = {};
  const bool is_handled = sigaction(SIGFPE, nullptr, &action) == 0 &&
                          dladdr(reinterpret_cast<void*>(action.sa_sigaction), &place) != 0 &&
                          std::string_view(place.dli_fname).find("/libpocl") != std::string::npos;
  tell("launch", is_handled ? "SIGFPE" : "");
}

// An earlier launch that could not be waited for must not run under this one's number.
void begin_numbered_launch(cl_command_queue queue) {
  next.clFinish(queue);
  shadow::state().launch = launch_number();
}

// A watchpoint must end before its memory serves for something else. A launch releases nothing.
void tell_of_reuse(cl_mem released) {
  if (shadow::state().watches_memory)
    tell("reuse", std::to_string(reinterpret_cast<std::uintptr_t>(released)));
}

// A runtime calls a buffer's destructors too late, and its count includes its own references.
void follow_releases(cl_icd_dispatch& calls) {
  static std::mutex mutex;
  static auto& retained = immortal<std::multiset<cl_mem>>();
  calls.clRetainMemObject = [](cl_mem memory) {
    const std::lock_guard lock(mutex);
    retained.insert(memory);
    return next.clRetainMemObject(memory);
  };
  calls.clReleaseMemObject = [](cl_mem memory) {
    if (const std::lock_guard lock(mutex); !retained.extract(memory))
      tell_of_reuse(memory);
    return next.clReleaseMemObject(memory);
  };
}

// The markers know one current work-item, so two launches must not run at once.
cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint count, const cl_event* after,
              cl_event* event) {
  static std::once_flag first;
  if (has_markers(kernel))
    std::call_once(first, tell_of_first_launch);
  const Sizes groups_alone = rehearse(
      {queue, kernel, dimensions, offset, global, local, count, after, event}, stack_bytes_alone);
  local = groups_alone.empty() ? local : groups_alone.data();
  static std::recursive_mutex one_at_a_time;
  std::unique_lock lock(one_at_a_time, std::defer_lock);
  std::optional<ShownArguments> arguments; // Only then is it certain which launch runs.
  if (!waiting_may_deadlock()) {
    lock.lock();
    arguments.emplace(queue, kernel);
    begin_numbered_launch(queue);
  } else if (launch_number() == shadow::state().chosen_launch) {
    tell("note", "the chosen launch cannot be told from others, as a user event or an event "
                 "callback is pending");
  }
  tell_of_reuse(nullptr);
  const cl_int code = next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                  count, after, event);
  if (code == CL_SUCCESS && lock && !waiting_may_deadlock()) {
    flush_queues_of(count, after);
    next.clFinish(queue);
  }
  if (lock)
    shadow::state().launch = 0;
  return code;
}

// The program starts with these settings, but may have changed them.
void run_work_items_in_order() {
  for (const auto& [name, value] : serial_environment())
    setenv(name.c_str(), value.c_str(), 1);
}

// A variable that markers publish takes room on the stack for each work-item of a group.
void enlarge_new_threads_stacks() {
  constexpr std::size_t wanted_bytes = std::size_t{64} << 20;
  pthread_attr_t settings;
  if (pthread_getattr_default_np(&settings) != 0)
    return;
  pthread_attr_getstacksize(&settings, &stack_bytes_alone);
  pthread_attr_setstacksize(&settings, std::max(stack_bytes_alone, wanted_bytes));
  pthread_setattr_default_np(&settings);
  pthread_attr_destroy(&settings);
}

} // namespace

std::string tell(const std::string& kind, const std::string& text) {
  static std::mutex one_at_a_time;
  const std::string message = kind + "\n" + text;
  const std::lock_guard lock(one_at_a_time);
  cldbg_message = message.c_str();
  cldbg_reply[0] = '\0';
  cldbg_tell_debugger();
  return cldbg_reply;
}

void report_mistake(const Mistake& mistake) {
  if (is_new(mistake))
    tell("note", mistake.description);
}

bool install(cl_icd_dispatch& table) {
  tell("loaded", "");
  // The program's children inherit the layer, but not the debugger.
  if (!cldbg_is_debugged)
    return false;
  if (const char* chosen = std::getenv(chosen_launch_variable))
    shadow::state().chosen_launch = std::strtoull(chosen, nullptr, 10);
  run_work_items_in_order();
  enlarge_new_threads_stacks();
  install_debug_programs(table);
  install_debug_kernels(table);
  follow_releases(table);
  table.clEnqueueNDRangeKernel = launch;
  return true;
}

} // namespace cldbg::layer
