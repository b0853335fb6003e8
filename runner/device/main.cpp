// The general runner. "cldbg run" watches over it; a debugger starts it directly.
#include "lib/launch/piglit.hpp"
#include "lib/options/parser.hpp"
#include "runner/device/load.hpp"
#include "runner/device/show.hpp"
#include "runner/device/step.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <list>

namespace cldbg {
namespace {

struct RunnerOptions : RunOptions {
  std::string source_text;
  std::string journal;
  bool quiet = false;
  bool lists_devices = false;
};

class Runner {
public:
  explicit Runner(const RunnerOptions& options) : options_(options), journal_(options.journal) {}

  int run() {
    std::optional<Failure> failure;
    try {
      failure = run_file();
    } catch (const std::exception& thrown) {
      failure = failure_of(stage_, thrown);
    }
    if (failure)
      print_failure(*failure);
    journal_.finish(failure);
    return failure ? failure->status : exit_ok;
  }

private:
  void enter(const std::string& stage, const std::string& kernel = "") {
    stage_ = stage;
    journal_.enter(stage, kernel);
  }

  std::optional<Failure> run_file() {
    enter("build");
    if (is_saved_program(options_.file))
      saved_.emplace(options_.file);
    file_ = saved_ ? saved_->kernel_file() : read_kernel_file(options_.file);
    enter("platform");
    if (options_.debug)
      cldbg_serialize_work_items();
    device_ = open_device();
    journal_.add(device_.name);
    if (!options_.quiet)
      show_device(device_.name);

    for (auto& launch : launches_to_run(file_, options_.launch))
      steps_.push_back(prepare(std::move(launch)));
    share_out_command_line(options_, steps_);
    for (auto& step : steps_) {
      launch(step);
      journal_.add(step.outcome);
      if (!options_.quiet)
        show_outcome(step.outcome);
      step.outcome.printed.clear();
    }
    return verdict();
  }

  const Program& program_for(const Launch& launch) {
    const BuildSettings settings = with_language_version(launch, device_.language);
    for (const auto& [built_with, program] : programs_)
      if (built_with == settings)
        return program;
    const BuildMode mode = {options_.debug, options_.source_text};
    Program program = saved_ ? load_program(device_, *saved_, settings)
                             : build_program(device_, file_, settings, mode);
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
    enter("build");
    step.outcome.skipped = unmet_requirement(device_, launch);
    if (!step.outcome.skipped.empty())
      return step;
    if (launch.build_must_fail) {
      step.outcome.failure = expect_build_failure(launch);
      return step;
    }
    const Program& program = program_for(launch);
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
    if (step.kernel)
      attempt(step, [&] { run_step(device_, options_, step, kept_); });
  }

  template <class Action>
  void attempt(Step& step, Action action) {
    enter("launch", step.outcome.kernel);
    try {
      action();
    } catch (const Error& error) {
      Failure failure = failure_of(stage_, error);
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
    if (steps_[0].launch.is_piglit_test && !options_.quiet)
      fmt::print("{} passed, {} failed, {} skipped\n", steps_.size() - failed - skipped, failed,
                 skipped);
    if (skipped == steps_.size())
      return Failure{"platform", "every test was skipped: " + steps_[0].outcome.skipped, "",
                     exit_cannot_run};
    if (failed > 1)
      worst->cause += fmt::format(" ({} of {} launches failed)", failed, steps_.size());
    return worst;
  }

  const RunnerOptions& options_;
  JournalWriter journal_;
  std::string stage_;
  std::optional<SavedProgram> saved_;
  KernelFile file_;
  Device device_;
  std::list<std::pair<BuildSettings, Program>> programs_;
  std::vector<Step> steps_;
  KeptMemory kept_;
};

int run_runner(const std::vector<std::string>& words) {
  RunnerOptions options;
  OptionParser parser("cldbg-runner", "Builds and launches a kernel in this process.");
  add_run_options(parser, options);
  parser.option("--source-text", "FILE", options.source_text,
                "Compile this text under the kernel file's name");
  parser.option("--journal", "FILE", options.journal, "Record progress and outcomes here");
  parser.flag("--quiet", options.quiet, "Leave standard output to the kernel");
  parser.flag("--list-devices", options.lists_devices, "Only list the devices");
  parser.examples("  gdb --args cldbg-runner --debug blur.cl --arg image=random:256");
  if (!parser.parse(words))
    return exit_ok;
  if (options.lists_devices) {
    fmt::print("{}", list_devices());
    return exit_ok;
  }
  if (options.file.empty())
    throw Error("name a kernel file");
  return Runner(options).run();
}

} // namespace
} // namespace cldbg

int main(int argc, char** argv) {
  try {
    return cldbg::run_runner({argv + 1, argv + argc});
  } catch (const std::exception& thrown) {
    cldbg::print_failure(cldbg::failure_of("launch", thrown));
    return cldbg::exit_cannot_run;
  }
}
