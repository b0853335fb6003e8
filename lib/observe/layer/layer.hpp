// What the loader layers share. A layer lives in the user's process: it must not print to its
// standard output, throw into it, or change its signals.
#pragma once

#include "lib/host/cldbg_host.h"

#include <CL/cl_icd.h>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg::layer {

// The calls of whatever lies below this layer.
extern cl_icd_dispatch next;

// Each layer defines this, to put its own calls into TABLE. False if it has no work here.
bool install(cl_icd_dispatch& table);

// The text of a string from the host library, which it frees. Empty for NULL.
std::string own(char* text);

// The answer to a clGet...Info call, for a value of fixed size or a list. Zero or empty on failure.
template <typename Value, typename Query, typename... Subject>
Value ask(Query query, Subject... subject) {
  Value value{};
  query(subject..., sizeof(Value), &value, nullptr); // NOLINT(bugprone-sizeof-expression)
  return value;
}

template <typename Item, typename Query, typename... Subject>
std::vector<Item> ask_list(Query query, Subject... subject) {
  std::size_t bytes = 0;
  if (query(subject..., 0, nullptr, &bytes) != CL_SUCCESS)
    return {};
  std::vector<Item> items(bytes / sizeof(Item));
  query(subject..., bytes, items.data(), nullptr);
  return items;
}

template <typename Query, typename... Subject>
std::string ask_text(Query query, Subject... subject) {
  std::vector<char> text = ask_list<char>(query, subject...);
  text.push_back('\0');
  return text.data();
}

std::string name_of(cl_kernel kernel);
cl_program program_of(cl_kernel kernel);
bool is_out_of_order(cl_command_queue queue);

// Empty for a program that was not made from source.
std::string source_of(cl_program program);

// The headers of a call of clCompileProgram, by name.
std::map<std::string, std::string> sources_of(cl_uint count, const cl_program* headers,
                                              const char** names);

// The devices that a build call means.
std::vector<cl_device_id> devices_to_build(cl_program program, cl_uint count,
                                           const cl_device_id* devices);

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

// Whether a build call got as far as the compiler, which may have refused the source.
bool has_compiled(cl_int code);

// A layer waits for each build, and then calls back itself. Returns CODE.
cl_int call_back(cl_int code, cl_program program, BuildCallback callback, void* data);

// Whether waiting for a launch could block for ever, as it may depend on a user event that the
// program has yet to complete, or on the return of one of its event callbacks.
bool waiting_may_deadlock();

// The opposite, after giving the callbacks of earlier commands some time to run.
bool becomes_safe_to_wait(cl_command_queue queue);

// Submits the commands of other queues that a command waits for.
void flush_queues_of(cl_uint count, const cl_event* events);

// For state that calls from exit handlers and other threads may still need at exit.
template <typename State>
State& immortal() {
  static State& state = *new State;
  return state;
}

} // namespace cldbg::layer
