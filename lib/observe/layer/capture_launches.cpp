// Saves each launch that is wanted, or names it as missed.

#include "lib/base/support/error.hpp"
#include "lib/observe/layer/capture_layer.hpp"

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

// It is complete but for the expected output before the kernel starts, as the kernel may crash.
class SavedLaunch {
public:
  SavedLaunch(cl_kernel kernel, Launch launch)
      : launch_(std::move(launch)), source_(replay_source_of(program_of(kernel))) {
    const SourceFunction* signature = source_->info.find_function(launch_.kernel);
    if (!signature)
      throw Error("cldbg does not find it in its program's source");
    launch_.build = source_->build;
    arguments_ = describe_arguments(*signature, arguments_of(kernel));
    bytes_ = source_->text.size() + source_->spirv.size();
    for (const CapturedArgument& argument : arguments_)
      bytes_ += argument.bytes.size() + argument.size * (argument.may_change ? 2 : 1);
  }

  void save_input(cl_command_queue queue, cl_uint count, const cl_event* after) {
    reserve(bytes_);
    name_ = new_folder("launches");
    for (const CapturedArgument& argument : arguments_) {
      std::string value = argument.value;
      if (argument.memory)
        value += save(argument.name + ".before.bin", read_memory(argument, queue, count, after));
      else if (!argument.bytes.empty())
        value += save(argument.name + ".bin", argument.bytes);
      launch_.arguments.push_back({argument.name, value});
    }
    const std::string to_run = launch_.kernel + (is_spirv() ? ".spv" : ".cl");
    if (is_spirv())
      save(to_run, source_->spirv);
    save_launch();
    CaptureLog(capture_settings().folder).add({"launch", name_ / to_run, std::to_string(bytes_)});
  }

  void save_output(cl_command_queue queue, cl_event launched) {
    for (const CapturedArgument& argument : arguments_)
      if (argument.memory && argument.may_change)
        launch_.expectations.push_back(
            {argument.name, argument.value + save(argument.name + ".after.bin",
                                                  read_memory(argument, queue, 1, &launched))});
    save_launch();
  }

  void discard() const {
    std::error_code ignored;
    if (!name_.empty())
      fs::remove_all(capture_settings().folder / name_, ignored);
  }

private:
  bool is_spirv() const { return !source_->spirv.empty(); }

  void save_launch() const {
    save(launch_.kernel + (is_spirv() ? ".launch" : ".cl"), with_launch(*source_, launch_));
  }

  std::string save(const std::string& file, const std::string& content) const {
    write_file(capture_settings().folder / name_ / file, content);
    return "@" + file;
  }

  Launch launch_;
  std::shared_ptr<const ReplaySource> source_;
  std::vector<CapturedArgument> arguments_;
  std::uint64_t bytes_ = 0;
  fs::path name_;
};

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint count, const cl_event* after,
              cl_event* event) {
  static std::recursive_mutex launching;
  const auto enqueue = [&](cl_event* made) {
    note_launch_in(program_of(kernel));
    return next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count,
                                       after, made);
  };
  const auto sizes = [dimensions](const size_t* given) {
    return given ? Sizes(given, given + dimensions) : Sizes{};
  };
  const std::string name = name_of(kernel);
  if (name.empty() || dimensions < 1 || dimensions > 3 || !is_wanted(name))
    return enqueue(event);

  std::unique_lock one_at_a_time(launching, std::defer_lock);
  std::optional<SavedLaunch> saved;
  try {
    if (!global || std::count(global, global + dimensions, 0) > 0)
      throw LeftOut("it has no work-items");
    flush_queues_of(count, after);
    if (!becomes_safe_to_wait(queue))
      throw Error("waiting for it might never end: a user event or an event callback is pending");
    one_at_a_time.lock();
    saved.emplace(kernel, Launch{name, sizes(global), sizes(local), sizes(offset)});
    saved->save_input(queue, count, after);
  } catch (const std::exception& failure) {
    if (saved)
      saved->discard();
    miss(name, failure);
    return enqueue(event);
  }

  cl_event own_event = nullptr;
  const cl_int code = enqueue(event ? event : &own_event);
  try {
    // A launch that the runtime refuses stays, as a reproducer of that.
    if (code == CL_SUCCESS)
      saved->save_output(queue, event ? *event : own_event);
  } catch (const std::exception& failure) {
    miss("the output of " + name, failure);
  }
  if (own_event)
    next.clReleaseEvent(own_event);
  return code;
}

} // namespace

void miss_launch(cl_kernel kernel, const std::string& cause) {
  note_launch_in(program_of(kernel));
  if (const std::string name = name_of(kernel); is_wanted(name))
    miss(name, Error(cause));
}

void install_capture_launches(cl_icd_dispatch& table) {
  table.clEnqueueNDRangeKernel = launch;
}

} // namespace cldbg::layer
