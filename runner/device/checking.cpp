#include "runner/device/checking.hpp"

#include "lib/base/support/files.hpp"
#include "lib/observe/check/passes.hpp"
#include "lib/observe/layer/capture_log.hpp"
#include "runner/device/instrumented_kernel.hpp"
#include "runner/device/query.hpp"

#include <algorithm>
#include <cmath>

namespace cldbg {
namespace {

// No loop is cut off before this many turns.
constexpr std::uint64_t least_turns = 1 << 18;
// For a launch that cannot be made again to measure them.
constexpr double usual_turns_per_second = 1 << 22;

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

// The kernel has its arguments, which count too. The margin is for aligning each variable.
std::size_t spare_local_bytes(const Device& device, const Kernel& kernel) {
  constexpr std::size_t margin = 1024;
  const auto type =
      query_value<cl_device_local_mem_type>(clGetDeviceInfo, device.id, CL_DEVICE_LOCAL_MEM_TYPE);
  const std::size_t used =
      margin + query_value<cl_ulong>(clGetKernelWorkGroupInfo, kernel.handle.get(), device.id,
                                     CL_KERNEL_LOCAL_MEM_SIZE);
  return type == CL_LOCAL && used < device.limits.local_bytes ? device.limits.local_bytes - used
                                                              : 0;
}

checks::LaunchShape shape_of(const Device& device, const BoundLaunch& launch) {
  const Range& range = launch.range;
  checks::LaunchShape shape = {.global = range.global,
                               .local = range.local,
                               .offset = range.offset,
                               .most_bytes = device.limits.buffer_bytes,
                               .spare_local_bytes = spare_local_bytes(device, launch.kernel),
                               .is_simulated = device.traits().checks_bounds};
  for (std::size_t at = 0; at < launch.arguments.size(); ++at) {
    checks::ArgumentShape& argument = shape.arguments.emplace_back();
    const auto* sampler = std::get_if<SamplerSettings>(&launch.arguments[at]);
    if (const Memory* memory = launch.binding.memory[at].get()) {
      argument = {memory->bytes(), memory};
    } else if (const auto* local = std::get_if<LocalMemory>(&launch.arguments[at])) {
      argument.bytes = local->bytes;
    } else if (sampler && sampler->addressing == CL_ADDRESS_NONE) {
      argument.sampling =
          sampler->normalized ? checks::Sampling::inside_normalized : checks::Sampling::inside;
    }
  }
  return shape;
}

// A build with checks, and the buffer of their state.
class CheckedKernel {
public:
  CheckedKernel(const Device& device, const BoundLaunch& launch, const Shared<cl_program>& built,
                const checks::LaunchCheck& state)
      : queue_(device.queue.get()), range_(launch.range), state_(state),
        kernel_(device, built, launch.kernel, launch.arguments, launch.binding) {
    cl_int code = CL_SUCCESS;
    cl_mem buffer =
        clCreateBuffer(device.context.get(), CL_MEM_READ_WRITE, state.bytes(), nullptr, &code);
    check(code, "the state of the checks: clCreateBuffer");
    buffer_.reset(buffer, clReleaseMemObject);
  }

  // Returns the device's time in milliseconds.
  double run(std::uint64_t most_turns) {
    clear(0, state_.groups_start());
    write(state_.start());
    double milliseconds = 0;
    header_->is_cut = 0;
    for (std::size_t batch = 0; batch < state_.batches() && !header_->is_cut; ++batch) {
      clear(state_.groups_start(), state_.bytes());
      write(state_.limits(batch, most_turns));
      milliseconds += kernel_.run(range_, buffer_.get());
      check(clEnqueueReadBuffer(queue_, buffer_.get(), CL_TRUE, 0, sizeof *header_, header_.get(),
                                0, nullptr, nullptr),
            "reading the findings: clEnqueueReadBuffer");
    }
    return milliseconds;
  }

  // OpenCL C has no clock, so the device counts turns. If a loop is cut off while there is time
  // left, the launch is made again from INPUTS, with as many more turns as that time allows.
  double run_patiently(Seconds patience, const SavedInputs& inputs) {
    double left = 1000 * patience.count();
    for (double turns = least_turns;; inputs.restore()) {
      const double milliseconds = run(static_cast<std::uint64_t>(turns));
      left -= milliseconds;
      const double factor = std::min(16.0, left / (1.25 * milliseconds));
      if (!header_->is_cut || factor < 2)
        return milliseconds;
      turns *= std::floor(factor);
    }
  }

  const checks::Header& header() const { return *header_; }

private:
  void clear(std::size_t begin, std::size_t end) const {
    const cl_ulong zero = 0;
    if (begin < end)
      check(clEnqueueFillBuffer(queue_, buffer_.get(), &zero, sizeof zero, begin, end - begin, 0,
                                nullptr, nullptr),
            "the state of the checks: clEnqueueFillBuffer");
  }

  void write(const std::string& start) const {
    check(clEnqueueWriteBuffer(queue_, buffer_.get(), CL_TRUE, 0, start.size(), start.data(), 0,
                               nullptr, nullptr),
          "the state of the checks: clEnqueueWriteBuffer");
  }

  cl_command_queue queue_;
  Range range_;
  const checks::LaunchCheck& state_;
  InstrumentedKernel kernel_;
  Shared<cl_mem> buffer_;
  std::unique_ptr<checks::Header> header_ = std::make_unique<checks::Header>();
};

double run_once(CheckedKernel& kernel, const checks::Plan& plan, const BoundLaunch& launch,
                Seconds patience) {
  if (plan.is_repeatable &&
      std::ranges::count(plan.sites, checks::Kind::endless_loop, &checks::Site::kind) > 0)
    return kernel.run_patiently(patience, SavedInputs(launch));
  return kernel.run(
      std::max(least_turns, static_cast<std::uint64_t>(patience.count() * usual_turns_per_second)));
}

} // namespace

Checking::EmittedChecks& Checking::emitted_for(const Step& step, const Program& program) {
  if (!program.view)
    throw Error("--check needs the kernel's source");
  const std::string request = checks::encoded(checks::PlanRequest{
      step.kernel->signature.name, step.launch.allowed,
      cldbg_device_has_extension(workload_.device.id, "cl_khr_int64_base_atomics")});
  EmittedChecks& emitted = emitted_[{program.handle.get(), request}];
  if (emitted.text.empty()) {
    const SourceView view = program.view({"check", request});
    emitted = {view.text, checks::decoded<checks::Plan>(view.index)};
  }
  return emitted;
}

void Checking::run(const RunOptions& options, Step& step, std::size_t number,
                   const Program& program, KeptMemory& kept) {
  const Device& device = workload_.device;
  const checks::Allowances allowed(step.launch.allowed);
  // They may have been computed by another device, which rounds otherwise.
  if (workload_.file.source.find(capture_remark) != std::string::npos &&
      std::erase_if(step.launch.expectations,
                    [](const Assignment& it) { return !it.from_command_line; }) > 0)
    step.outcome.notes.emplace_back("the captured results are not compared");

  checks::CheckedLaunch checked = {.kernel = step.outcome.kernel, .number = number};
  run_step(device, options, step, kept, [&](BoundLaunch launch) {
    launch.range.local = step.outcome.local = group_size_of(device, launch.kernel, launch.range);
    checked.words = words_to_debug(step, number, given_, launch.range);
    journal_.enter(checks::check_stage, step.outcome.kernel);
    EmittedChecks& emitted = emitted_for(step, program);
    const checks::LaunchCheck state(emitted.plan, shape_of(device, launch));
    Shared<cl_program>& built = emitted.builds[state.definitions()];
    if (!built)
      built = build_emitted(device, program, state.definitions() + emitted.text);
    CheckedKernel kernel(device, launch, built, state);
    const double milliseconds = run_once(kernel, emitted.plan, launch, settings_.patience);
    checked.results = checks::results_of(kernel.header(), state, allowed);
    journal_.enter("launch", step.outcome.kernel);
    return milliseconds;
  });
  write_file(fs::path(settings_.folder) / std::to_string(launches_++), checks::encoded(checked));
}

} // namespace cldbg
