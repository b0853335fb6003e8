// Under the debugger a runtime has one thread and larger stacks. With one thread it chooses other
// groups, and a larger stack hides an overflow. Only a process without those settings can tell what
// the launch does alone, so cldbg-runner is asked.

#include "lib/base/process/tool.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/observe/layer/captured_argument.hpp"
#include "lib/observe/layer/debug_layer.hpp"
#include "lib/observe/layer/guest.hpp"
#include "lib/observe/layer/replay_source.hpp"
#include "lib/opencl/launch/numbers.hpp"
#include "lib/opencl/launch/outcome.hpp"
#include "lib/opencl/launch/run_options.hpp"
#include "lib/opencl/source/compiler.hpp"

#include <algorithm>
#include <csignal>

namespace cldbg::layer {
namespace {

// An overflow comes at the start of a launch, so a long one need not end.
constexpr unsigned rehearsals_cpu_seconds = 60;

enum class Question { groups, stack };

// Only for the stack does the kernel run, and so need its buffers.
Launch with_arguments(Launch launch, const SourceInfo& info, const LaunchCall& call,
                      const fs::path& folder, Question question) {
  const SourceFunction* signature = info.find_function(launch.kernel);
  if (!signature)
    throw Error("cldbg does not find it in its program's source");
  for (CapturedArgument& it : describe_arguments(*signature, given_arguments(call.kernel).values)) {
    if (it.memory && question == Question::stack)
      it.bytes = read_memory(it, call.queue, call.wait_count, call.waits);
    else if (it.memory)
      it.value = it.image_region.empty() ? "null" : it.value.substr(0, it.value.size() - 1);
    if (!it.bytes.empty()) {
      write_file(folder / (it.name + ".bin"), it.bytes);
      it.value += "@" + it.name + ".bin";
    }
    launch.arguments.push_back({it.name, it.value});
  }
  return launch;
}

struct Rehearsal {
  Journal journal;
  int signal;
};

Rehearsal ask_runner(const LaunchCall& call, const ProgramSource& program, Question question) {
  auto* device = ask<cl_device_id>(next.clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE);
  auto* context = ask<cl_context>(next.clGetCommandQueueInfo, call.queue, CL_QUEUE_CONTEXT);
  const ReplaySource source =
      replay_from_source(program.units, device_compiler(next, context, device), Lines::own);
  const TemporaryFolder folder;
  Launch launch = with_arguments(call.described(), source.info, call, folder.path(), question);
  launch.build = source.build;
  const RunOptions run = {.file = folder.path() / "kernel.cl",
                          .journal = folder.path() / "journal",
                          .only_groups = question == Question::groups};
  write_file(run.file, with_launch(source, launch));

  Environment environment = environment_without_debugger();
  environment["CLDBG_PLATFORM"] =
      ask_text(next.clGetPlatformInfo, cldbg_device_platform(device, nullptr), CL_PLATFORM_NAME);
  environment["CLDBG_DEVICE"] = ask_text(next.clGetDeviceInfo, device, CL_DEVICE_NAME);
  const int signal = run_tool(runner_command(run), environment, folder.path() / "messages",
                              rehearsals_cpu_seconds);
  return {read_journal(run.journal), signal};
}

Sizes chosen_groups(const LaunchCall& call, const ProgramSource& program) {
  const Journal journal = ask_runner(call, program, Question::groups).journal;
  if (journal.failure || !journal.finished)
    throw Error(journal.failure ? journal.failure->cause : "the runtime fails when it is asked");
  return group_sizes_in(journal).at(0);
}

// Half a stack is enough to ask, which allows for functions that are inlined more than once.
void overflow_as_alone(const LaunchCall& call, const ProgramSource& program,
                       std::size_t stack_bytes) {
  if (program.variable_bytes * product_of({call.local, call.dimensions}) < stack_bytes / 2)
    return;
  if (waiting_may_deadlock())
    throw Error("its buffers cannot be read while a user event or an event callback is pending");
  flush_queues_of(call.wait_count, call.waits);
  const auto [journal, signal] = ask_runner(call, program, Question::stack);
  if (const std::string cause = stack_overflow_in(journal, signal); !cause.empty()) {
    tell("note", "the kernel " + journal.kernel + " crashes, because " + cause);
    std::signal(SIGSEGV, SIG_DFL); // No handler can run on a stack that has overflowed.
    std::raise(SIGSEGV);
  }
}

} // namespace

Sizes rehearse(const LaunchCall& call, std::size_t stack_bytes) {
  const auto program = sources_behind(program_of(original_of(call.kernel)));
  if (!program || !call.global || call.dimensions < 1 || call.dimensions > 3 ||
      std::count(call.global, call.global + call.dimensions, 0) > 0)
    return {};
  // A program that is built again keeps its answers.
  std::string key = shell_join(launch_words(call.described()));
  for (const Compilation& unit : program->units)
    key += " " + std::to_string(std::hash<std::string>{}(unit.text + unit.options));
  static std::mutex mutex;
  static auto& answers = immortal<std::map<std::string, Sizes>>();
  const std::lock_guard lock(mutex);
  const auto [answer, is_first] = answers.try_emplace(key);
  Sizes& groups = answer->second;
  if (!is_first)
    return groups;
  try {
    LaunchCall stated = call;
    if (!call.local) {
      groups = chosen_groups(call, *program);
      stated.local = groups.data();
    }
    overflow_as_alone(stated, *program, stack_bytes);
  } catch (const std::exception& failure) {
    tell("note", "the kernel " + name_of(call.kernel) +
                     " may have other groups or more stack than it has alone: " + failure.what());
  }
  return groups;
}

} // namespace cldbg::layer
