#include "lib/observe/layer/saved_launch.hpp"

#include "lib/observe/layer/commands.hpp"

namespace cldbg::layer {
namespace {

// A buffer for the argument at each place. It is kept, as making one costs more than a launch.
cl_mem spare_buffer(std::size_t place, const CapturedArgument& argument) {
  struct Spare {
    std::shared_ptr<_cl_mem> buffer;
    cl_context context = nullptr;
    std::size_t size = 0;
  };
  static auto& spares = immortal<std::map<std::size_t, Spare>>();
  Spare& spare = spares[place];
  auto* context = ask<cl_context>(next.clGetMemObjectInfo, argument.memory, CL_MEM_CONTEXT);
  if (spare.context != context || spare.size < argument.size) {
    spare = {};
    spare = {new_buffer(context, argument.size), context, argument.size};
  }
  return spare.buffer.get();
}

// An image that lies in a buffer is saved alone, and counts as written.
MemoryFacts facts_to_save(const CapturedArgument& argument) {
  KnownMemory known = known_memory(argument.memory);
  if (!argument.image_region.empty() && known.whole != argument.memory)
    known.facts.unwritten.clear();
  return known.facts;
}

} // namespace

SavedLaunch::SavedLaunch(const LaunchCall& call)
    : call_(call), source_(replay_source_of(program_of(call.kernel))) {
  launch_ = call.described();
  launch_.build = source_->build;
  signature_ = source_->info.find_function(launch_.kernel);
  if (!signature_)
    throw Error("cldbg does not find it in its program's source");
  launch_.kernel = signature_->name;
  const GivenArguments given = given_arguments(call.kernel);
  if (!given.gap.empty())
    throw Error(given.gap);
  if (!given.reachable.empty())
    throw Error("it uses shared virtual memory");
  arguments_ = describe_arguments(*signature_, given.values);
  bytes_ = source_->text.size() + source_->spirv.size();
  for (const CapturedArgument& argument : arguments_)
    bytes_ += argument.bytes.size() + argument.size * (argument.may_change ? 2 : 1);
}

void SavedLaunch::back_up() {
  backups_.assign(arguments_.size(), nullptr);
  for (std::size_t at = 0; at < arguments_.size(); ++at)
    if (const CapturedArgument& argument = arguments_[at]; argument.memory && argument.may_change) {
      backups_[at] = spare_buffer(at, argument);
      copy_to_buffer(argument, backups_[at], call_.queue, call_.wait_count, call_.waits);
    }
}

void SavedLaunch::restore() const {
  for (std::size_t at = 0; at < backups_.size(); ++at)
    if (backups_[at])
      copy_from_buffer(arguments_[at], backups_[at], call_.queue);
}

fs::path SavedLaunch::save_input() {
  reserve(bytes_);
  folder_ = new_launch_folder(launch_number());
  for (std::size_t at = 0; at < arguments_.size(); ++at) {
    CapturedArgument argument = arguments_[at];
    if (argument.memory)
      argument.value.insert(0, format_memory_facts(facts_to_save(argument)));
    if (!backups_.empty() && backups_[at]) {
      argument.memory = backups_[at];
      argument.image_region.clear();
    }
    if (argument.memory)
      argument.value += save(argument.name + ".before.bin",
                             read_memory(argument, call_.queue, call_.wait_count, call_.waits));
    else if (!argument.bytes.empty())
      argument.value += save(argument.name + ".bin", argument.bytes);
    launch_.arguments.push_back({argument.name, argument.value});
  }
  const std::string to_run = launch_.kernel + (is_spirv() ? ".spv" : ".cl");
  if (is_spirv())
    save(to_run, source_->spirv);
  save_launch();
  return folder_.lexically_relative(capture_settings().folder) / to_run;
}

void SavedLaunch::save_output(cl_event launched) {
  for (const CapturedArgument& argument : arguments_)
    if (argument.memory && argument.may_change)
      launch_.expectations.push_back(
          {argument.name, argument.value + save(argument.name + ".after.bin",
                                                read_memory(argument, call_.queue, 1, &launched))});
  save_launch();
}

void SavedLaunch::save_launch() const {
  save(launch_.kernel + (is_spirv() ? ".launch" : ".cl"),
       with_launch(*source_, launch_, launch_number()));
}

std::string SavedLaunch::save(const std::string& file, const std::string& content) const {
  write_file(folder_ / file, content);
  return "@" + file;
}

} // namespace cldbg::layer
