#include "lib/observe/layer/commands.hpp"

#include "lib/observe/layer/command_order.hpp"
#include "lib/observe/layer/kernel_arguments.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace cldbg::layer {
namespace {

// Where a command's function has each argument. 0, which is the queue's place, stands for none.
// Without a size, the command takes rows of its buffer or image.
struct Transfer {
  std::string_view name;
  std::size_t blocking = 0, source = 0, source_offset = 0, target = 0, target_offset = 0, size = 0;
  std::size_t map_flags = 0;
  // Of the rows that it writes. The slice's pitch follows the row's, and an image has neither.
  std::size_t origin = 0, region = 0, row_pitch = 0;
};

constexpr Transfer transfers[] = {
    {"ReadBuffer", 2, 1, 3, 0, 0, 4},
    {"WriteBuffer", 2, 0, 0, 1, 3, 4},
    {"CopyBuffer", 0, 1, 3, 2, 4, 5},
    {"FillBuffer", 0, 0, 0, 1, 4, 5},
    {"MapBuffer", 2, 1, 4, 0, 0, 5, 3},
    {.name = "MapImage", .blocking = 2, .source = 1, .map_flags = 3, .origin = 4, .region = 5},
    {.name = "ReadBufferRect", .blocking = 2, .source = 1},
    {.name = "ReadImage", .blocking = 2, .source = 1},
    {.name = "WriteBufferRect",
     .blocking = 2,
     .target = 1,
     .origin = 3,
     .region = 5,
     .row_pitch = 6},
    {.name = "WriteImage", .blocking = 2, .target = 1, .origin = 3, .region = 4},
    {.name = "FillImage", .target = 1, .origin = 3, .region = 4},
    {.name = "CopyBufferRect", .source = 1, .target = 2, .origin = 4, .region = 5, .row_pitch = 8},
    {.name = "CopyImage", .source = 1, .target = 2, .origin = 4, .region = 5},
    {.name = "CopyBufferToImage", .source = 1, .target = 2, .origin = 4, .region = 5},
    {.name = "CopyImageToBuffer", .source = 1, .target = 2},
    {.name = "SVMMemcpy", .blocking = 1},
    {.name = "SVMMap", .blocking = 1},
};

constexpr std::string_view enqueue_prefix = "clEnqueue";

struct Commands {
  std::mutex mutex; // It is never held while waiting for the runtime, or while reporting.
  CommandOrder order;
  MemoryRecords memory;
  bool has_unseen_commands = false, has_told_of_limit = false;
};

Commands& commands = immortal<Commands>();
thread_local std::optional<LaunchEffects> effects_of_launch;

void mark_rows_written(const Call& call, const Transfer& transfer, cl_mem memory,
                       const MemoryUse& use) {
  const bool has_pitches = transfer.row_pitch != 0;
  if (!transfer.region || (!has_pitches && use.memory != memory))
    return commands.memory.mark_written(use);
  if (commands.memory.unwritten_in(use).empty())
    return;
  const auto* origin = call.arguments[transfer.origin].as<const std::size_t*>();
  const auto* region = call.arguments[transfer.region].as<const std::size_t*>();
  const auto image_size = [memory](cl_image_info what) {
    return ask<std::size_t>(next.clGetImageInfo, memory, what);
  };
  std::size_t row =
      has_pitches ? call.arguments[transfer.row_pitch].bits : image_size(CL_IMAGE_WIDTH);
  row = row ? row : region[0];
  std::size_t slice =
      has_pitches ? call.arguments[transfer.row_pitch + 1].bits : row * image_size(CL_IMAGE_HEIGHT);
  slice = slice ? slice : row * region[1];
  for (std::size_t z = origin[2]; z < origin[2] + region[2]; ++z)
    for (std::size_t y = origin[1]; y < origin[1] + region[1]; ++y) {
      const std::size_t begin = use.begin + z * slice + y * row + origin[0];
      commands.memory.mark_written({use.memory, begin, begin + region[0]});
    }
}

// WHAT is the function's name after "clEnqueueSVM".
void follow_shared_command(std::string_view what, std::span<const CallArgument> arguments) {
  if (what == "Map" && arguments[2].bits != CL_MAP_READ)
    commands.memory.mark_shared_written(arguments[3].as<void*>(), arguments[4].bits);
  else if (what == "Memcpy" || what == "MemFill")
    commands.memory.mark_shared_written(arguments[what == "Memcpy" ? 2 : 1].as<void*>(),
                                        arguments[4].bits);
  else if (what == "Free")
    for (const void* pointer : std::span(arguments[2].as<void**>(), arguments[1].bits))
      commands.memory.forget_shared(pointer);
}

void add_launch_uses(cl_kernel kernel, Command& command) {
  const std::optional<LaunchEffects> effects = std::exchange(effects_of_launch, std::nullopt);
  const GivenArguments given = given_arguments(kernel);
  const std::vector<GivenArgument>& arguments = given.values;
  if (effects)
    for (const KnownMemory& memory : effects->memory)
      commands.memory.mark_written({memory.whole, memory.begin, memory.end},
                                   memory.facts.unwritten);
  else if (given.uses_shared_memory() || !given.gap.empty())
    commands.memory.mark_all_shared_written();
  const std::vector<ParameterUse> parameters = parameter_uses(kernel);
  const std::string name = name_of(kernel);
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    auto* memory = arguments[at].handle<cl_mem>();
    MemoryUse use = commands.memory.place_of(memory);
    if (!use.memory)
      continue;
    const ParameterUse parameter = at < parameters.size() ? parameters[at] : ParameterUse{};
    use.is_launch = true;
    use.writes = effects ? at < effects->is_written.size() && effects->is_written[at]
                         : parameter.access == ParameterUse::Access::may_write &&
                               !(ask<cl_mem_flags>(next.clGetMemObjectInfo, memory, CL_MEM_FLAGS) &
                                 CL_MEM_READ_ONLY);
    use.user = fmt::format("the kernel {} (argument {})", name,
                           parameter.name.empty() ? std::to_string(at) : parameter.name);
    if (!effects && parameter.access != ParameterUse::Access::reads)
      commands.memory.mark_written(use);
    command.uses.push_back(std::move(use));
  }
}

void add_transfer_uses(const Call& call, const Transfer& transfer, Command& command,
                       std::vector<Mistake>& mistakes) {
  const auto use_of = [&](std::size_t memory, std::size_t offset) {
    MemoryUse use = commands.memory.place_of(call.arguments[memory].as<cl_mem>());
    use.user = call.name;
    use.is_scattered = transfer.size == 0;
    if (!use.is_scattered) {
      use.begin += call.arguments[offset].bits;
      use.end = use.begin + call.arguments[transfer.size].bits;
    }
    return use;
  };
  const auto mark = [&](std::size_t memory, const MemoryUse& use, const Stretches& left) {
    if (use.is_scattered)
      mark_rows_written(call, transfer, call.arguments[memory].as<cl_mem>(), use);
    else
      commands.memory.mark_written(use, left);
  };
  bool has_data = true;
  Stretches copied;
  if (transfer.source) {
    const MemoryUse& use =
        command.uses.emplace_back(use_of(transfer.source, transfer.source_offset));
    has_data = !commands.memory.is_all_unwritten(use);
    copied = commands.memory.unwritten_in(use);
    if (transfer.map_flags && call.arguments[transfer.map_flags].bits != CL_MAP_READ)
      mark(transfer.source, use, {});
    else if (!has_data && !transfer.target)
      mistakes.push_back({"unwritten-buffer", use.user,
                          fmt::format("{} reads {} that nothing has written", use.user,
                                      use.is_scattered ? "a buffer or an image"
                                                       : fmt::format("{} bytes of a buffer",
                                                                     use.end - use.begin))});
  }
  if (transfer.target) {
    MemoryUse& use = command.uses.emplace_back(use_of(transfer.target, transfer.target_offset));
    use.writes = true;
    if (has_data || !use.is_scattered)
      mark(transfer.target, use, copied);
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
    commands.memory.mark_all_written();
  if (what.starts_with("SVM"))
    follow_shared_command(what.substr(std::string_view("SVM").size()), call.arguments);

  for (const auto& [writer, user, is_one_queue] : commands.order.add(command))
    mistakes.push_back(
        {"missing-wait", writer + user,
         fmt::format("{} uses a buffer that {} may still be writing: they are in {}, and no event "
                     "or wait orders them",
                     user, writer, is_one_queue ? "an out-of-order queue" : "different queues")});
  if (commands.order.may_have_missed() && !std::exchange(commands.has_told_of_limit, true))
    mistakes.push_back({.kind = "forgotten-writes",
                        .description = fmt::format("more than {} writes are unfinished at once, so "
                                                   "a missing wait may go unnamed",
                                                   CommandOrder::most_pending),
                        .unchecked = {checks::Kind::missing_wait}});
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

void follow_new_memory(const Call& call) {
  auto* memory = call.result.as<cl_mem>();
  const MemoryUse place = commands.memory.add(memory);
  commands.order.forget(memory);
  // The host's data, or another API's, which properties name, comes before the error's place.
  const void* data = call.arguments[call.arguments.size() - 2].as<void*>();
  const bool is_plain =
      (call.name.starts_with("clCreateBuffer") || call.name.starts_with("clCreateImage")) &&
      !(call.name.ends_with("WithProperties") && call.arguments[1].bits);
  if (is_plain && data)
    commands.memory.mark_shared_written(
        data, place.end); // The object may write that memory under its own name.
  else if (is_plain && place.memory == memory)
    commands.memory.mark_written(place, {{0, place.end}});
}

// Such a function does not pass through the loader.
bool asks_for_unseen_commands(const Call& call) {
  return call.name.starts_with("clGetExtensionFunctionAddress") && call.result.bits &&
         std::string_view(call.arguments.back().as<const char*>()).starts_with(enqueue_prefix);
}

Mistake note_of_unseen_commands(const char* function) {
  using checks::Kind;
  return {.kind = "unseen-commands",
          .description = fmt::format("the program has asked for {}, whose calls cldbg cannot see, "
                                     "so its waits and what it has written are not followed",
                                     function),
          .unchecked = {Kind::missing_wait, Kind::unwritten_buffer, Kind::uninitialised}};
}

void follow_other_call(const Call& call) {
  const CallArgument &first = call.arguments.front(), &last = call.arguments.back();
  if (call.result.kind == CallArgument::Kind::memory) {
    follow_new_memory(call);
  } else if (call.name == "clSVMAlloc" && call.result.bits) {
    const cl_mem_flags flags = call.arguments[1].bits;
    const MemoryUse whole = {call.result.as<void*>(), 0, call.arguments[2].bits};
    commands.memory.add_shared(whole.memory, flags, whole.end);
    if (!(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)) // The host may write that at any time.
      commands.memory.mark_written(whole, {{0, whole.end}});
  } else if (call.name == "clFinish") {
    commands.order.complete_queue(first.as<void*>());
  } else if (call.name == "clWaitForEvents") {
    for (cl_event event : std::span(last.as<const cl_event*>(), first.bits))
      commands.order.complete_event(event);
  } else if (shows_completion(call)) {
    commands.order.complete_event(first.as<void*>());
  } else if (call.name.starts_with("clCreateEvent") || call.name == "clCreateUserEvent") {
    commands.order.forget(call.result.as<void*>());
  }
}

} // namespace

void follow_call(const Call& call, void (*report)(Mistake)) {
  std::vector<Mistake> mistakes;
  {
    const std::lock_guard lock(commands.mutex);
    if (call.name.starts_with(enqueue_prefix))
      mistakes = follow_command(call);
    else
      follow_other_call(call);
    if (commands.has_unseen_commands) {
      mistakes.clear();
    } else if (asks_for_unseen_commands(call)) {
      commands.has_unseen_commands = true;
      mistakes = {note_of_unseen_commands(call.arguments.back().as<const char*>())};
    }
    if (commands.has_unseen_commands)
      commands.memory.mark_all_written();
  }
  std::ranges::for_each(mistakes, report);
}

KnownMemory known_memory(cl_mem memory) {
  const std::lock_guard lock(commands.mutex);
  return commands.memory.known(memory);
}

std::optional<KnownMemory> shared_memory_at(const void* pointer) {
  const std::lock_guard lock(commands.mutex);
  return commands.memory.shared_at(pointer);
}

void forget_shared_memory(const void* pointer) {
  const std::lock_guard lock(commands.mutex);
  commands.memory.forget_shared(pointer);
}

void note_effects_of_launch(LaunchEffects effects) {
  effects_of_launch = std::move(effects);
}

} // namespace cldbg::layer
