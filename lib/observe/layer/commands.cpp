#include "lib/observe/layer/commands.hpp"

#include "lib/observe/layer/command_order.hpp"
#include "lib/observe/layer/kernel_arguments.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::layer {
namespace {

// Where a command's function has each argument. 0, which is the queue's place, stands for none.
// Without a size, the command takes rows of its buffer or image.
struct Transfer {
  std::string_view name;
  std::size_t blocking = 0, source = 0, source_offset = 0, target = 0, target_offset = 0, size = 0;
  std::size_t map_flags = 0;
};

constexpr Transfer transfers[] = {
    {"ReadBuffer", 2, 1, 3, 0, 0, 4},
    {"WriteBuffer", 2, 0, 0, 1, 3, 4},
    {"CopyBuffer", 0, 1, 3, 2, 4, 5},
    {"FillBuffer", 0, 0, 0, 1, 4, 5},
    {"MapBuffer", 2, 1, 4, 0, 0, 5, 3},
    {.name = "MapImage", .blocking = 2, .source = 1, .map_flags = 3},
    {.name = "ReadBufferRect", .blocking = 2, .source = 1},
    {.name = "ReadImage", .blocking = 2, .source = 1},
    {.name = "WriteBufferRect", .blocking = 2, .target = 1},
    {.name = "WriteImage", .blocking = 2, .target = 1},
    {.name = "FillImage", .target = 1},
    {.name = "CopyBufferRect", .source = 1, .target = 2},
    {.name = "CopyImage", .source = 1, .target = 2},
    {.name = "CopyBufferToImage", .source = 1, .target = 2},
    {.name = "CopyImageToBuffer", .source = 1, .target = 2},
    {.name = "SVMMemcpy", .blocking = 1},
    {.name = "SVMMap", .blocking = 1},
};

constexpr std::string_view enqueue_prefix = "clEnqueue";

// A runtime gives a released handle to a new object, whose records then replace the old ones.
struct Commands {
  std::mutex mutex; // It is never held while waiting for the runtime, or while reporting.
  CommandOrder order;
  std::map<cl_mem, MemoryUse> places;         // Each object, as a range of its whole buffer.
  std::map<const void*, Stretches> unwritten; // By the whole buffer.
  bool has_unseen_commands = false;
};

Commands& commands = immortal<Commands>();

void note_new_memory(cl_mem memory) {
  const auto about = [memory]<typename Value>(cl_mem_info what, Value /*its type*/) {
    return ask<Value>(next.clGetMemObjectInfo, memory, what);
  };
  MemoryUse place = {memory};
  if (auto* parent = about(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem{}))
    place = commands.places[parent];
  place.begin += about(CL_MEM_OFFSET, std::size_t{});
  place.end = place.begin + about(CL_MEM_SIZE, std::size_t{});
  commands.places[memory] = place;
  commands.order.forget(memory);
  commands.unwritten.erase(memory);
}

void mark_written(const MemoryUse& use) {
  const auto found = commands.unwritten.find(use.memory);
  if (found == commands.unwritten.end())
    return;
  Stretches& stretches = found->second;
  for (auto at = stretches.lower_bound(use.end);
       at != stretches.begin() && std::prev(at)->second > use.begin;) {
    const auto [begin, end] = *--at;
    at = stretches.erase(at);
    if (end > use.end)
      at = stretches.emplace(use.end, end).first;
    if (begin < use.begin)
      stretches.emplace(begin, use.begin);
  }
}

bool is_all_unwritten(const MemoryUse& use) {
  const auto found = commands.unwritten.find(use.memory);
  if (found == commands.unwritten.end())
    return false;
  const auto after = found->second.upper_bound(use.begin);
  return after != found->second.begin() && std::prev(after)->second >= use.end;
}

void add_launch_uses(cl_kernel kernel, Command& command) {
  const std::vector<GivenArgument> arguments = given_arguments(kernel).values;
  const std::vector<ParameterUse> parameters = parameter_uses(kernel);
  const std::string name = name_of(kernel);
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const auto place = commands.places.find(arguments[at].handle<cl_mem>());
    if (place == commands.places.end())
      continue;
    const ParameterUse parameter = at < parameters.size() ? parameters[at] : ParameterUse{};
    MemoryUse use = place->second;
    use.is_launch = true;
    use.writes = parameter.access == ParameterUse::Access::may_write &&
                 !(ask<cl_mem_flags>(next.clGetMemObjectInfo, place->first, CL_MEM_FLAGS) &
                   CL_MEM_READ_ONLY);
    use.user = fmt::format("the kernel {} (argument {})", name,
                           parameter.name.empty() ? std::to_string(at) : parameter.name);
    if (parameter.access != ParameterUse::Access::reads)
      mark_written(use);
    command.uses.push_back(std::move(use));
  }
}

void add_transfer_uses(const Call& call, const Transfer& transfer, Command& command,
                       std::vector<Mistake>& mistakes) {
  const auto use_of = [&](std::size_t memory, std::size_t offset) {
    MemoryUse use = commands.places[call.arguments[memory].as<cl_mem>()];
    use.user = call.name;
    use.is_scattered = transfer.size == 0;
    if (!use.is_scattered) {
      use.begin += call.arguments[offset].bits;
      use.end = use.begin + call.arguments[transfer.size].bits;
    }
    return use;
  };
  bool has_data = true;
  if (transfer.source) {
    const MemoryUse& use =
        command.uses.emplace_back(use_of(transfer.source, transfer.source_offset));
    has_data = !is_all_unwritten(use);
    if (transfer.map_flags && call.arguments[transfer.map_flags].bits != CL_MAP_READ)
      mark_written(use);
    else if (!has_data && !transfer.target && use.begin < use.end)
      mistakes.push_back({"unwritten-buffer", use.user,
                          fmt::format("{} reads {} bytes of a buffer that nothing has written",
                                      use.user, use.end - use.begin)});
  }
  if (transfer.target) {
    MemoryUse& use = command.uses.emplace_back(use_of(transfer.target, transfer.target_offset));
    use.writes = true;
    if (has_data)
      mark_written(use);
  }
}

// WHAT is the function's name after "clEnqueue".
Command command_of(const Call& call, std::string_view what) {
  auto* queue = call.arguments[0].as<cl_command_queue>();
  Command command = {.queue = queue, .is_in_order = !is_out_of_order(queue)};
  if (what.starts_with("Marker"))
    command.kind = Command::Kind::marker;
  if (what.starts_with("Barrier") || what == "WaitForEvents")
    command.kind = Command::Kind::barrier;
  for (std::size_t at = 1; at < call.arguments.size(); ++at) {
    const CallArgument& argument = call.arguments[at];
    const auto* events = argument.as<const cl_event*>();
    if (events && argument.kind == CallArgument::Kind::wait_list)
      command.waits.assign(events, events + call.arguments[at - 1].bits);
    if (events && argument.kind == CallArgument::Kind::event_place)
      command.event = *events;
  }
  return command;
}

std::vector<Mistake> follow_command(const Call& call) {
  const std::string_view what = call.name.substr(enqueue_prefix.size());
  Command command = command_of(call, what);
  std::vector<Mistake> mistakes;
  const Transfer* transfer = std::ranges::find(transfers, what, &Transfer::name);
  const bool is_transfer = transfer != std::end(transfers);
  if (is_transfer)
    add_transfer_uses(call, *transfer, command, mistakes);
  else if (what == "NDRangeKernel")
    add_launch_uses(call.arguments[1].as<cl_kernel>(), command);
  else if (what == "NativeKernel")
    commands.unwritten.clear();

  for (const auto& [writer, user, is_one_queue] : commands.order.add(command))
    mistakes.push_back(
        {"missing-wait", writer + user,
         fmt::format("{} uses a buffer that {} may still be writing: they are in {}, and no event "
                     "or wait orders them",
                     user, writer, is_one_queue ? "an out-of-order queue" : "different queues")});
  if (is_transfer && transfer->blocking && call.arguments[transfer->blocking].bits)
    commands.order.complete_last_command();
  return mistakes;
}

// Whether the call tells the host that its first argument, an event, is complete, or will tell it.
bool shows_completion(const Call& call) {
  if (call.name == "clGetEventInfo")
    return call.arguments[1].bits == CL_EVENT_COMMAND_EXECUTION_STATUS && call.arguments[3].bits &&
           *call.arguments[3].as<const cl_int*>() <= CL_COMPLETE;
  return call.name == "clSetEventCallback" || call.name == "clGetEventProfilingInfo";
}

void follow_other_call(const Call& call) {
  const CallArgument &first = call.arguments.front(), &last = call.arguments.back();
  if (call.result.kind == CallArgument::Kind::memory) {
    auto* memory = call.result.as<cl_mem>();
    note_new_memory(memory);
    // The host's data, or another API's, which properties name, comes before the error's place.
    const bool has_data = call.arguments[call.arguments.size() - 2].bits != 0;
    const bool is_plain = call.name == "clCreateBuffer" ||
                          (call.name == "clCreateBufferWithProperties" && !call.arguments[1].bits);
    if (is_plain && !has_data)
      commands.unwritten[memory] = {{0, commands.places[memory].end}};
  } else if (call.name == "clFinish") {
    commands.order.complete_queue(first.as<void*>());
  } else if (call.name == "clWaitForEvents") {
    for (cl_event event : std::span(last.as<const cl_event*>(), first.bits))
      commands.order.complete_event(event);
  } else if (shows_completion(call)) {
    commands.order.complete_event(first.as<void*>());
  } else if (call.name.starts_with("clCreateEvent") || call.name == "clCreateUserEvent") {
    commands.order.forget(call.result.as<void*>());
  } else if (call.name.starts_with("clGetExtensionFunctionAddress") && call.result.bits) {
    // Such a function does not pass through the loader.
    commands.has_unseen_commands |=
        std::string_view(last.as<const char*>()).starts_with(enqueue_prefix);
  }
}

} // namespace

void follow_call(const Call& call, void (*report)(Mistake)) {
  std::vector<Mistake> mistakes;
  {
    const std::lock_guard lock(commands.mutex);
    if (commands.has_unseen_commands)
      return;
    if (call.name.starts_with(enqueue_prefix))
      mistakes = follow_command(call);
    else
      follow_other_call(call);
  }
  std::ranges::for_each(mistakes, report);
}

Stretches unwritten_bytes(cl_mem buffer) {
  const std::lock_guard lock(commands.mutex);
  Stretches own;
  const MemoryUse& place = commands.places[buffer];
  if (!commands.has_unseen_commands && commands.unwritten.contains(place.memory))
    for (const auto& [begin, end] : commands.unwritten[place.memory])
      if (begin < place.end && end > place.begin)
        own[std::max(begin, place.begin) - place.begin] = std::min(end, place.end) - place.begin;
  return own;
}

} // namespace cldbg::layer
