#include "runner/device/runner.hpp"

#include "lib/opencl/launch/piglit.hpp"
#include "lib/opencl/launch/provenance.hpp"
#include "runner/device/checking.hpp"
#include "runner/device/query.hpp"
#include "runner/device/show.hpp"
#include "runner/device/step.hpp"

#include <algorithm>
#include <csignal>
#include <fmt/core.h>
#include <list>

namespace cldbg {
namespace {

class Runner {
public:
  Runner(const Workload& workload, const RunOptions& options, StagedJournal& journal, bool quiet,
         Checking* checking = nullptr)
      : workload_(workload), device_(workload.device), options_(options), journal_(journal),
        quiet_(quiet), checking_(checking) {}

  std::optional<Failure> run() {
    if (!quiet_)
      show_device(device_.name);
    prepare_steps();
    for (auto& step : steps_) {
      launch(step);
      journal_.add(step.outcome);
      if (!quiet_)
        show_outcome(step.outcome);
      step.outcome.printed.clear();
    }
    return verdict();
  }

  ReadyLaunch run_before(std::size_t number) {
    prepare_steps();
    if (number > steps_.size())
      throw Error(fmt::format("--launch {}: the last launch is number {}", number, steps_.size()));
    const Step& wanted = number == 0 ? steps_.back() : steps_[number - 1];
    if (const auto& failure = wanted.outcome.failure)
      throw DetailedError(failure->cause, failure->details, failure->status);
    if (!wanted.kernel)
      throw Error(wanted.outcome.skipped.empty()
                      ? "the test launches no kernel"
                      : std::string(skipped_cause) + wanted.outcome.skipped);
    for (std::size_t at = 0; &steps_[at] != &wanted && !wanted.launch.is_piglit_test; ++at)
      launch(steps_[at]);
    const std::uint64_t captured = provenance_of(workload_.file).value_or(Provenance{}).launch;
    const std::uint64_t in_file = number == 0 ? steps_.size() : number;
    return {wanted, program_for(wanted.launch), kept_, captured > 0 ? captured : in_file};
  }

private:
  void prepare_steps() {
    for (auto& launch : launches_to_run(workload_.file, options_.launch))
      steps_.push_back(prepare(std::move(launch)));
    share_out_command_line(options_, steps_);
  }

  const DeviceProgram& program_for(const Launch& launch) {
    const BuildSettings settings = with_language_version(launch, device_.language);
    for (const auto& [built_with, program] : programs_)
      if (built_with == settings)
        return program;
    DeviceProgram program = workload_.make_program(settings, {.debug = options_.debug});
    if (program.log.find("warning") != std::string::npos && !options_.debug)
      fmt::print(stderr, "{}\n", program.log);
    return programs_.emplace_back(settings, std::move(program)).second;
  }

  std::optional<Failure> expect_build_failure(const Launch& launch) {
    try {
      program_for(launch);
    } catch (const Error& error) {
      if (error.status() == exit_failed)
        return std::nullopt;
      throw;
    }
    return Failure{"build", "the source builds, but the test expects that it does not", "",
                   exit_failed};
  }

  Step prepare(Launch wanted) {
    Step step{.launch = std::move(wanted)};
    const Launch& launch = step.launch;
    step.outcome = {.kernel = launch.kernel, .title = launch.title, .line = launch.line};
    journal_.enter("build");
    step.outcome.skipped = unmet_requirement(device_, launch);
    if (!step.outcome.skipped.empty())
      return step;
    if (launch.build_must_fail) {
      step.outcome.failure = expect_build_failure(launch);
      return step;
    }
    const DeviceProgram& program = program_for(launch);
    if (!launch.only_builds)
      attempt(step, [&] {
        step.kernel = create_kernel(device_, program, launch.kernel);
        step.outcome.kernel = step.kernel->signature.name;
      });
    return step;
  }

  void launch(Step& step) {
    if (step.launch.is_piglit_test)
      kept_.clear();
    if (!step.kernel)
      return;
    attempt(step, [&] {
      if (checking_)
        checking_->run(options_, step, &step - steps_.data(), program_for(step.launch), kept_);
      else
        run_step(device_, options_, step, kept_);
    });
  }

  template <class Action>
  void attempt(Step& step, Action action) {
    journal_.enter("launch", step.outcome.kernel);
    try {
      action();
    } catch (const Error& error) {
      Failure failure = failure_of(journal_.stage(), error);
      if (step.launch.line > 0 && options_.launch == Launch{})
        failure.cause = error_at(options_.file, step.launch.line, failure.cause).what();
      if (!step.launch.is_piglit_test) // Later launch lines may rest on this one.
        throw DetailedError(failure.cause, failure.details, failure.status);
      step.outcome.failure = failure;
    }
  }

  std::optional<Failure> verdict() const {
    std::optional<Failure> worst;
    std::size_t failed = 0;
    std::size_t skipped = 0;
    for (const auto& step : steps_) {
      const auto& failure = step.outcome.failure;
      failed += failure.has_value();
      skipped += !step.outcome.skipped.empty();
      if (failure && (!worst || failure->status > worst->status))
        worst = failure;
    }
    if (steps_[0].launch.is_piglit_test && !quiet_)
      fmt::print("{} passed, {} failed, {} skipped\n", steps_.size() - failed - skipped, failed,
                 skipped);
    if (skipped == steps_.size())
      return Failure{"platform", "every test was skipped: " + steps_[0].outcome.skipped, "",
                     exit_cannot_run};
    if (failed > 1)
      worst->cause += fmt::format(" ({} of {} launches failed)", failed, steps_.size());
    return worst;
  }

  const Workload& workload_;
  const Device& device_;
  const RunOptions& options_;
  StagedJournal& journal_;
  bool quiet_;
  Checking* checking_;
  std::list<std::pair<BuildSettings, DeviceProgram>> programs_;
  std::vector<Step> steps_;
  KeptMemory kept_;
};

// lib/harness/dejagnu/inquiry.exp reads these lines. A device that shares the host's memory maps a
// buffer where its kernels find it.
void print_buffer_addresses(const Device& device, const BoundLaunch& launch) {
  if (!query_value<cl_bool>(clGetDeviceInfo, device.id, CL_DEVICE_HOST_UNIFIED_MEMORY))
    return;
  for (std::size_t at = 0; at < launch.binding.memory.size(); ++at)
    if (const Memory* memory = launch.binding.memory[at].get(); memory && !memory->is_image())
      memory->read([&](std::string_view bytes) {
        fmt::print(stderr, "cldbg: the buffer of {} lies at {}\n",
                   launch.kernel.signature.parameters[at].name,
                   static_cast<const void*>(bytes.data()));
      });
}

} // namespace

std::optional<Failure> run_launches(const Workload& workload, const RunOptions& options,
                                    StagedJournal& journal, bool quiet, Checking* checking) {
  return Runner(workload, options, journal, quiet, checking).run();
}

ReadyLaunch run_launches_before(const Workload& workload, const RunOptions& options,
                                StagedJournal& journal, std::size_t number) {
  return Runner(workload, options, journal, true).run_before(number);
}

void run_after_trap(const Workload& workload, const RunOptions& options, StagedJournal& journal,
                    std::size_t number) {
  ReadyLaunch ready = run_launches_before(workload, options, journal, number);
  journal.enter("launch", ready.step.outcome.kernel);
  run_step(workload.device, options, ready.step, ready.kept, [&](const BoundLaunch& launch) {
    print_buffer_addresses(workload.device, launch);
    std::raise(SIGTRAP);
    return run_kernel(workload.device, launch.kernel, launch.range);
  });
}

} // namespace cldbg
