#include "runner/device/checking.hpp"

#include "lib/base/support/files.hpp"
#include "lib/observe/check/checked_run.hpp"
#include "lib/observe/check/passes.hpp"
#include "lib/opencl/launch/provenance.hpp"
#include "runner/device/instrumented_kernel.hpp"

#include <algorithm>

namespace cldbg {
namespace {

// A debugger stops in the first launch that gets to the line. So a later launch is stated in full,
// to take the place of the earlier ones, unless it needs their buffers.
std::vector<std::string> words_to_debug(const Step& step, std::size_t number, Launch given,
                                        const Range& range) {
  const auto shares = [](const Assignment& it) { return it.value.starts_with("same:"); };
  if (number > 0 && std::ranges::none_of(step.launch.arguments, shares)) {
    given = step.launch;
    given.kernel = step.outcome.kernel;
    given.global = range.global;
    given.local = range.local;
  }
  given.expectations.clear();
  given.tolerance = {};
  given.allowed.clear();
  return launch_words(given);
}

} // namespace

checks::LaunchShape shape_of(const Device& device, const BoundLaunch& launch) {
  const Range& range = launch.range;
  checks::LaunchShape shape = {.global = range.global,
                               .local = range.local,
                               .offset = range.offset,
                               .is_simulated = device.traits().checks_bounds};
  add_device_limits(shape, own_calls_of(device.id), device.id, launch.kernel.handle.get());
  for (std::size_t at = 0; at < launch.arguments.size(); ++at) {
    checks::ArgumentShape& argument = shape.arguments.emplace_back();
    if (const Memory* memory = launch.binding.memory[at].get()) {
      argument = {.bytes = memory->bytes(), .memory = memory, .facts = memory->facts};
      if (memory->is_image()) {
        const ElementType pixel = memory->type_for(launch.kernel.signature.parameters[at]);
        argument.bytes /= pixel.size;
        argument.image = memory->shape_for(pixel);
        std::ranges::reverse(argument.image);
      }
    } else if (const auto* local = std::get_if<LocalMemory>(&launch.arguments[at])) {
      argument.bytes = local->bytes;
    } else if (const auto* sampler = std::get_if<SamplerSettings>(&launch.arguments[at])) {
      argument.sampler_note =
          checks::sampler_note(sampler->addressing == CL_ADDRESS_NONE, sampler->normalized);
    }
  }
  return shape;
}

checks::RunOutcome run_with_checks(const Device& device, const BoundLaunch& launch,
                                   const Shared<cl_program>& built,
                                   const checks::LaunchCheck& state, Seconds patience,
                                   const checks::Allowances& allowed, std::uint64_t most_turns) {
  const InstrumentedKernel kernel(device, built, launch.kernel, launch.arguments, launch.binding);
  cl_int code = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(device.context.get(), 0, state.bytes(), nullptr, &code);
  check(code, "the state of the checks: clCreateBuffer");
  const Shared<cl_mem> owner(buffer, clReleaseMemObject);
  checks::CheckedRun run = {.calls = own_calls_of(device.id),
                            .queue = device.queue.get(),
                            .state = buffer,
                            .launch = [&] { return kernel.run(launch.range, buffer); },
                            .patience = patience.count(),
                            .most_turns = most_turns};
  if (may_repeat(state.plan()) && most_turns == 0)
    run.restore = [inputs = SavedInputs(launch)] { inputs.restore(); };
  return run_checked(state, run, allowed);
}

Checking::EmittedChecks& Checking::emitted_for(const Step& step, const DeviceProgram& program,
                                               const BoundLaunch& launch) {
  if (!program.view)
    throw Error("--check needs the kernel's source");
  const auto has_facts = [](const auto& memory) { return memory && !memory->facts.is_plain(); };
  const std::string request = checks::encoded(checks::PlanRequest{
      step.kernel->signature.name, step.launch.allowed,
      cldbg_device_has_extension(workload_.device.id, "cl_khr_int64_base_atomics"),
      std::ranges::any_of(launch.binding.memory, has_facts)});
  EmittedChecks& emitted = emitted_[{program.handle.get(), request}];
  if (emitted.text.empty()) {
    const SourceView view = program.view({"check", request});
    emitted = {view.text, checks::decoded<checks::Plan>(view.index)};
  }
  return emitted;
}

void Checking::run(const RunOptions& options, Step& step, std::size_t number,
                   const DeviceProgram& program, KeptMemory& kept) {
  const Device& device = workload_.device;
  const checks::Allowances allowed(step.launch.allowed);
  // They may have been computed by another device, which rounds otherwise.
  if (provenance_of(workload_.file) &&
      std::erase_if(step.launch.expectations,
                    [](const Assignment& it) { return !it.from_command_line; }) > 0)
    step.outcome.notes.emplace_back("the captured results are not compared");

  checks::CheckedLaunch checked = {.kernel = step.outcome.kernel, .number = number};
  std::map<std::shared_ptr<Memory>, Stretches> left_unwritten;
  run_step(device, options, step, kept, [&](BoundLaunch launch) {
    launch.range.local = step.outcome.local = group_size_of(device, launch.kernel, launch.range);
    checked.words = words_to_debug(step, number, given_, launch.range);
    journal_.enter(checks::check_stage, step.outcome.kernel);
    EmittedChecks& emitted = emitted_for(step, program, launch);
    const checks::LaunchCheck state(emitted.plan, shape_of(device, launch));
    Shared<cl_program>& built = emitted.builds[state.definitions()];
    if (!built)
      built = build_emitted(device, program, state.definitions() + emitted.text);
    const checks::RunOutcome outcome =
        run_with_checks(device, launch, built, state, settings_.patience, allowed);
    checked.results = outcome.results;
    for (std::size_t at = 0; at < outcome.unwritten.size(); ++at)
      if (launch.binding.memory[at])
        left_unwritten[launch.binding.memory[at]] = outcome.unwritten[at];
    journal_.enter("launch", step.outcome.kernel);
    return outcome.milliseconds;
  });
  for (const auto& [memory, left] : left_unwritten) // Not before the last of any repetitions.
    memory->facts.unwritten = left;
  write_file(fs::path(settings_.folder) / std::to_string(launches_++), checks::encoded(checked));
}

} // namespace cldbg
