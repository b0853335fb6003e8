#include "lib/observe/layer/calls.hpp"

#include "lib/base/support/excerpt.hpp"
#include "lib/observe/layer/commands.hpp"
#include "lib/observe/layer/loader_functions.hpp"
#include "lib/opencl/launch/launch.hpp"

#include <atomic>
#include <fmt/core.h>
#include <set>
#include <tuple>

// Programs still call the deprecated functions.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace cldbg::layer {
namespace {

using ArgumentKind = CallArgument::Kind;

cl_icd_dispatch unwatched;
std::atomic<std::uint64_t> launches_begun;
thread_local std::uint64_t own_launch;

template <typename Type>
CallArgument argument_of(Type value) {
  if constexpr (!std::is_pointer_v<Type>) {
    return {ArgumentKind::number, static_cast<std::uint64_t>(value)};
  } else {
    constexpr ArgumentKind kind = std::is_same_v<Type, const char*>        ? ArgumentKind::text
                                  : std::is_same_v<Type, cl_command_queue> ? ArgumentKind::queue
                                  : std::is_same_v<Type, cl_kernel>        ? ArgumentKind::kernel
                                  : std::is_same_v<Type, cl_mem>           ? ArgumentKind::memory
                                  : std::is_same_v<Type, const cl_event*>  ? ArgumentKind::wait_list
                                  : std::is_same_v<Type, cl_event*> ? ArgumentKind::event_place
                                                                    : ArgumentKind::pointer;
    return {kind, reinterpret_cast<std::uintptr_t>(value)};
  }
}

// Addresses are left out, as they differ from run to run and tell the reader nothing.
std::string format_argument(const Call& call, std::size_t at) {
  const CallArgument& argument = call.arguments[at];
  if (argument.kind == ArgumentKind::number)
    return std::to_string(argument.bits);
  if (argument.bits == 0)
    return "NULL";
  if (argument.kind == ArgumentKind::text)
    return fmt::format("\"{}\"", excerpt(argument.as<const char*>()));
  if (argument.kind == ArgumentKind::kernel && call.code != CL_INVALID_KERNEL)
    return name_of(argument.as<cl_kernel>());
  if (call.name == "clEnqueueNDRangeKernel" && at >= 3 && at <= 5 && call.arguments[2].bits <= 3) {
    const auto* sizes = argument.as<const std::size_t*>();
    return "{" + format_sizes(Sizes(sizes, sizes + call.arguments[2].bits)) + "}";
  }
  return argument.kind == ArgumentKind::queue    ? "queue"
         : argument.kind == ArgumentKind::memory ? "buffer"
                                                 : "...";
}

// Programs find out what a runtime has by asking for it and being refused.
bool is_question(const Call& call) {
  return call.name.starts_with("clGet") || call.code == CL_DEVICE_NOT_FOUND;
}

void report_failure(const Call& call) {
  std::string arguments, place(call.name);
  for (std::size_t at = 0; at < call.arguments.size(); ++at) {
    const std::string text = format_argument(call, at);
    arguments += (at == 0 ? "" : ", ") + text;
    if (call.arguments[at].kind == ArgumentKind::kernel)
      place += " " + text;
  }
  const char* known = cldbg_error_name(call.code);
  const std::string error = known ? known : fmt::format("error {}", call.code);
  report_mistake({"failed-call", place + " " + error,
                  fmt::format("{}({}) fails with {}", call.name, arguments, error),
                  launches_begun});
}

void observe(const Call& call) noexcept {
  if (call.code == CL_SUCCESS)
    follow_call(call, [](Mistake mistake) {
      mistake.launch = launches_begun;
      report_mistake(mistake);
    });
  else if (!is_question(call))
    report_failure(call);
}

// A function gives its error as its result, or else through its last argument, which may be null.
template <auto member, typename Result, typename... Arguments>
void watch(cl_icd_dispatch& table, Result (*cl_icd_dispatch::* /*for its type*/)(Arguments...),
           std::string_view function) {
  static std::string_view name;
  name = function;
  if constexpr (!std::is_void_v<Result> && sizeof...(Arguments) > 0)
    table.*member = [](Arguments... given) {
      const CallArgument arguments[] = {argument_of(given)...};
      cl_int own_code = CL_SUCCESS;
      cl_int* code = &own_code;
      const auto with_code = [&code](auto argument, bool is_last) {
        if constexpr (std::is_same_v<decltype(argument), cl_int*>)
          return is_last ? code = argument ? argument : code : argument;
        else
          return argument;
      };
      const Result result = [&]<std::size_t... at>(std::index_sequence<at...>) {
        return (unwatched.*member)(with_code(given, at + 1 == sizeof...(at))...);
      }
      (std::index_sequence_for<Arguments...>{});
      if constexpr (std::is_same_v<Result, cl_int>)
        *code = result;
      observe({name, arguments, argument_of(result), *code});
      return result;
    };
}

} // namespace

void watch_calls(cl_icd_dispatch& table) {
  unwatched = table;
  static const auto uncounted = table.clEnqueueNDRangeKernel;
  unwatched.clEnqueueNDRangeKernel = [](auto... arguments) {
    own_launch = ++launches_begun;
    return uncounted(arguments...);
  };
#define CLDBG_WATCH(name)                                                                          \
  if (table.name)                                                                                  \
    watch<&cl_icd_dispatch::name>(table, &cl_icd_dispatch::name, #name);
  CLDBG_LOADER_FUNCTIONS(CLDBG_WATCH)
  table.clSVMFree = [](cl_context context, void* pointer) {
    forget_shared_memory(pointer);
    unwatched.clSVMFree(context, pointer);
  };
}

std::uint64_t launch_number() {
  return own_launch;
}

void number_next_launch(std::uint64_t number) {
  launches_begun = number - 1;
}

bool is_new(const Mistake& mistake) {
  static std::mutex mutex;
  static auto& known = immortal<std::set<std::pair<std::string, std::string>>>();
  const std::lock_guard lock(mutex);
  return known.emplace(mistake.kind, mistake.place).second;
}

} // namespace cldbg::layer

#pragma GCC diagnostic pop
