#include "lib/observe/layer/launch_checks.hpp"

#include "lib/observe/check/checked_run.hpp"
#include "lib/observe/check/tally.hpp"
#include "lib/observe/layer/instrumented_launch.hpp"
#include "lib/observe/layer/launch_shape.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <unistd.h>

namespace cldbg::layer {
namespace {

struct CheckedKernel {
  struct Build {
    std::shared_ptr<_cl_kernel> kernel;
    std::string obstacle;
  };

  InstrumentedKernel builder;
  std::string text;
  checks::Plan plan;
  std::map<std::string, Build> builds; // By their definitions.
  std::set<checks::SourceLine> endless_loops;

  cl_kernel built_for(const checks::LaunchCheck& check) {
    const auto [place, is_new] = builds.try_emplace(check.definitions());
    Build& build = place->second;
    try {
      if (is_new)
        build.kernel = builder.build(place->first + text);
    } catch (const Error& failure) {
      build.obstacle = failure.what();
    }
    if (!build.kernel)
      throw Error(build.obstacle);
    return build.kernel.get();
  }
};

// The file is written over each time, as the program may end at any time. A tally only grows.
template <typename Item>
void add_to_tally(const Item& item) {
  struct Kept {
    std::mutex mutex;
    checks::Tally tally;
    pid_t owner = 0;
    fs::path file;
  };
  static Kept& kept = immortal<Kept>();
  const std::lock_guard lock(kept.mutex);
  if (kept.owner != getpid()) {
    kept.owner = getpid();
    kept.tally = {};
    kept.file = new_launch_folder(1) / tally_file;
    write_file(kept.file, "");
  }
  kept.tally.add(item);
  if (!(std::ofstream(kept.file, std::ios::in | std::ios::binary)
        << checks::encoded(kept.tally) << std::flush))
    throw Error("cannot write " + kept.file.string());
}

CheckedKernel prepare_checks(const InstrumentedKernel& kernel, const LaunchCall& call) {
  const checks::PlanRequest request = {
      name_in_source(call.kernel), capture_settings().allowed,
      cldbg_device_has_extension(kernel.device(), "cl_khr_int64_base_atomics"), true};
  const SourceView view = kernel.view({"check", checks::encoded(request)});
  note_examined(request.kernel);
  note_device_of(call.queue);
  return {kernel, view.text, checks::decoded<checks::Plan>(view.index)};
}

// It is kept, as making one costs more than a small launch.
cl_mem state_buffer(cl_context context, std::size_t bytes) {
  static auto& buffer = immortal<std::shared_ptr<_cl_mem>>();
  if (!buffer ||
      ask<cl_context>(next.clGetMemObjectInfo, buffer.get(), CL_MEM_CONTEXT) != context ||
      ask<std::size_t>(next.clGetMemObjectInfo, buffer.get(), CL_MEM_SIZE) < bytes) {
    buffer.reset();
    buffer = new_buffer(context, bytes);
  }
  return buffer.get();
}

// One of the program's launches. The program gets the event of the last try.
class LaunchWithChecks {
public:
  LaunchWithChecks(const LaunchCall& call, CheckedKernel& kernel, const ShapedLaunch& shaped)
      : call_(call), kernel_(kernel), check_(kernel.plan, shaped.shape) {
    if (!shaped.requires_group)
      call_.local = check_.shape().local.data();
  }

  // Only a launch that is backed up can be made again.
  checks::RunOutcome run(const SavedLaunch* backed_up) {
    cl_kernel built = kernel_.built_for(check_);
    cl_mem state = state_buffer(kernel_.builder.context(), check_.bytes());
    checks::CheckedRun run = {.calls = next,
                              .queue = call_.queue,
                              .state = state,
                              .launch = [&] { return launch(built, state); },
                              .patience = capture_settings().patience,
                              .endless_loops = kernel_.endless_loops};
    if (backed_up && may_repeat(kernel_.plan))
      run.restore = [backed_up] { backed_up->restore(); };
    checks::RunOutcome outcome =
        run_checked(check_, run, checks::Allowances(capture_settings().allowed));
    for (const checks::Finding& finding : outcome.results.findings)
      if (finding.kind == checks::Kind::endless_loop)
        kernel_.endless_loops.insert(finding.culprit.place);
    return outcome;
  }

  bool has_begun() const { return has_begun_; }

private:
  double launch(cl_kernel built, cl_mem state) {
    const auto start = std::chrono::steady_clock::now();
    cl_event earlier = has_begun_ && call_.event ? *call_.event : nullptr;
    enqueue_instead(call_, built, state);
    has_begun_ = true;
    if (earlier)
      next.clReleaseEvent(earlier);
    check(next.clFinish(call_.queue), "the kernel failed");
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
  }

  LaunchCall call_;
  CheckedKernel& kernel_;
  checks::LaunchCheck check_;
  bool has_begun_ = false;
};

void tell_of_effects(const ShapedLaunch& shaped, const checks::RunOutcome& outcome) {
  LaunchEffects effects = {.is_written = outcome.is_written};
  for (std::size_t at = 0; at < outcome.unwritten.size(); ++at)
    if (!shaped.memory[at].facts.unwritten.empty())
      effects.memory.emplace_back(shaped.memory[at]).facts.unwritten = outcome.unwritten[at];
  note_effects_of_launch(std::move(effects));
}

} // namespace

std::optional<CheckedCall> check_launch(const LaunchCall& call, bool may_be_saved) {
  const std::shared_ptr<const ReplaySource> source = replay_source_of(program_of(call.kernel));
  // The build with checks would have variables of its own.
  if (source->info.has_writable_globals)
    throw Error("its program has __global variables at program scope");
  auto& kernel = prepared_once<CheckedKernel>(
      call, source, [&](const auto& builder) { return prepare_checks(builder, call); });
  ShapedLaunch shaped = shape_launch(call, *source, kernel.builder);
  // An access against a buffer's flags is made all the same, and so is no fault to record.
  if (capture_settings().task == CaptureSettings::Task::search)
    for (checks::ArgumentShape& argument : shaped.shape.arguments)
      argument.facts.access = MemoryFacts::Access::any;

  CheckedCall checked;
  try {
    if (may_be_saved || may_repeat(kernel.plan)) {
      checked.saved = std::make_shared<SavedLaunch>(call);
      checked.saved->back_up();
    }
  } catch (const Error& failure) {
    checked.saved.reset();
    checked.obstacle = failure.what();
  }
  LaunchWithChecks launch(call, kernel, shaped);
  try {
    const checks::RunOutcome outcome = launch.run(checked.saved.get());
    tell_of_effects(shaped, outcome);
    checked.results = outcome.results;
    checked.results.gaps.insert(checked.results.gaps.end(), shaped.gaps.begin(), shaped.gaps.end());
    return checked;
  } catch (const std::exception& failure) {
    if (!launch.has_begun())
      throw;
    miss(name_in_source(call.kernel), failure);
    return std::nullopt;
  }
}

void check_and_count(const LaunchCall& call) {
  const std::optional<CheckedCall> checked = check_launch(call, false);
  if (!checked)
    return;
  const std::string kernel = name_in_source(call.kernel), number = std::to_string(launch_number());
  checks::CheckedLaunch launch = {kernel, launch_number(), {"--launch", number}, checked->results};
  for (checks::Gap& gap : launch.results.gaps)
    if (!gap.is_allowed)
      gap.reason = "in launch " + number + ", of " + kernel + ", " + gap.reason;
  try {
    add_to_tally(launch);
  } catch (const std::exception& failure) {
    miss(kernel, failure);
  }
}

void count_mistake(const Mistake& mistake) {
  const checks::Allowances allowed(capture_settings().allowed);
  for (const checks::Kind kind : mistake.unchecked)
    if (!allowed.allows_all(kind))
      add_to_tally(checks::Gap{kind, mistake.description});
  if (!mistake.unchecked.empty())
    return;
  checks::LaunchFinding finding = {{.kind = checks::kind_named(mistake.kind),
                                    .description = mistake.description,
                                    .object = mistake.place}};
  finding.launch = mistake.launch;
  if (!allowed.allows_mistake(finding.kind, finding.description))
    add_to_tally(finding);
}

} // namespace cldbg::layer
