#include "runner/device/capture_run.hpp"

#include "lib/observe/layer/saved_capture.hpp"
#include "lib/opencl/launch/provenance.hpp"
#include "lib/opencl/launch/rounding.hpp"
#include "runner/device/declarations.hpp"
#include "runner/device/show.hpp"
#include "runner/device/step.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <list>
#include <utility>

namespace cldbg {
namespace {

std::string spelled_values(const Launch& launch) {
  std::string text;
  for (const Assignment& argument : launch.arguments)
    if (is_spelled_value(argument))
      text += (text.empty() ? "" : " ") + argument.name + "=" + argument.value;
  return text;
}

std::string describe_written(const Outcome& outcome) {
  std::string text;
  for (const auto& [name, span, is_rounded] : outcome.written) {
    text += (text.empty() ? "" : "; ") + name + ":";
    if (!span.least.empty())
      text += " " + span.least + " to " + span.greatest + (span.nan_count > 0 ? "," : "");
    if (span.nan_count > 0)
      text += fmt::format(" {} NaN{}", span.nan_count, span.nan_count == 1 ? "" : "s");
  }
  return text;
}

class LaunchTable {
public:
  explicit LaunchTable(const std::vector<CapturedLaunch>& launches) {
    constexpr std::size_t widest_column = 48;
    for (const CapturedLaunch& launch : launches) {
      kernel_width_ = std::max(kernel_width_, launch.kernel().size());
      values_width_ = std::max(values_width_, spelled_values(launch.read()).size());
    }
    values_width_ = std::min(values_width_, widest_column);
  }

  void print(std::string_view number, std::string_view kernel, std::string_view values,
             std::string_view result, std::string_view written) const {
    fmt::print("{:>6}  {:{}}  {:{}}  {:7}  {}\n", number, kernel, kernel_width_, values,
               values_width_, result, written);
    std::fflush(stdout);
  }

private:
  std::size_t kernel_width_ = std::string_view("kernel").size();
  std::size_t values_width_ = std::string_view("arguments").size();
};

class CaptureRun {
public:
  CaptureRun(Workload& workload, const RunOptions& options, StagedJournal& journal)
      : workload_(workload), options_(options), journal_(journal) {}

  Step repeat(const CapturedLaunch& captured) {
    journal_.enter("build");
    workload_.read(captured.file);
    Step step = {.launch = launches_to_run(workload_.file, options_.launch).at(0)};
    step.outcome = {.kernel = captured.kernel(), .number = captured.number};
    step.kernel = create_kernel(workload_.device, program_for(step.launch), step.launch.kernel);
    const std::vector<Assignment> results = std::exchange(step.launch.expectations, {});
    journal_.enter("launch", step.outcome.kernel);
    KeptMemory kept;
    run_step(workload_.device, options_, step, kept, [&](const BoundLaunch& launch) {
      declare_launch_number(workload_.device, captured.number);
      const double milliseconds = run_kernel(workload_.device, launch.kernel, launch.range);
      if (!options_.as_program)
        look_at_results(launch, results, step.outcome);
      return milliseconds;
    });
    return step;
  }

private:
  // The launches of one program have the same text before their launch lines.
  const DeviceProgram& program_for(const Launch& launch) {
    const std::string text = workload_.saved
                                 ? read_bytes(workload_.file.path, max_source_bytes)
                                 : std::string(before_provenance(workload_.file.source));
    for (const Built& built : programs_)
      if (built.settings == launch.build && built.text == text && built.can_be_shared)
        return built.program;
    const DeviceProgram program = workload_.make_program(launch.build, {.debug = options_.debug});
    // Each launch must find the variables at program scope as they first were. Only a later
    // version of the language has any.
    const bool has_variables = program.options.find("-cl-std") != std::string::npos &&
                               program.inspect().has_writable_globals;
    return programs_.emplace_back(Built{text, launch.build, program, !has_variables}).program;
  }

  void look_at_results(const BoundLaunch& launch, const std::vector<Assignment>& results,
                       Outcome& outcome) const {
    const SourceFunction& signature = launch.kernel.signature;
    for (std::size_t at = 0; at < signature.parameters.size(); ++at) {
      const SourceParameter& parameter = signature.parameters[at];
      const auto result = std::ranges::find_if(
          results, [&](const Assignment& it) { return find_parameter(signature, it.name) == at; });
      // A program that ended during the launch has left no results.
      if (result == results.end() &&
          (!results.empty() || !launch.binding.memory[at] || !may_write(parameter)))
        continue;
      const Memory& memory = *launch.binding.memory.at(at);
      const ElementType type = memory.type_for(parameter);
      memory.read([&](std::string_view seen) {
        Written& written =
            outcome.written.emplace_back(Written{parameter.name, span_of(type, seen)});
        if (result == results.end())
          return;
        const Values values = read_expectation(*result, type, seen.size(), {}).values;
        std::string expected(seen.size(), '\0');
        values.write_all(expected.data());
        const ResultDifference difference =
            compare_results(values.type, expected, seen, options_.launch.tolerance);
        outcome.checks.push_back({parameter.name, difference.comparison});
        written.is_rounded = difference.has_others;
      });
    }
  }

  struct Built {
    std::string text;
    BuildSettings settings;
    DeviceProgram program;
    bool can_be_shared;
  };

  Workload& workload_;
  const RunOptions& options_;
  StagedJournal& journal_;
  std::list<Built> programs_;
};

std::string describe_failure(const Outcome& outcome) {
  for (const auto& [name, comparison] : outcome.checks)
    if (comparison.mismatches > 0)
      return fmt::format("{} is {} and was {} in the capture; {}",
                         first_differing(name, comparison), comparison.first[0].seen,
                         comparison.first[0].expected, outcome.failure->cause);
  return outcome.failure->cause;
}

} // namespace

std::optional<Failure> repeat_capture(Workload& workload, const RunOptions& options,
                                      StagedJournal& journal) {
  const std::vector<CapturedLaunch> launches = launches_in(options.file, options.launch.kernel);
  CaptureRun run(workload, options, journal);
  if (options.as_program) {
    for (const CapturedLaunch& launch : launches)
      run.repeat(launch);
    return std::nullopt;
  }
  const LaunchTable table(launches);
  if (!options.quiet) {
    show_device(workload.device.name);
    table.print("launch", "kernel", "arguments", "result", "written");
  }
  std::optional<Failure> first, unknown;
  for (const CapturedLaunch& launch : launches) {
    const Step step = run.repeat(launch);
    const Outcome& outcome = step.outcome;
    journal.add(outcome);
    const bool is_unknown = outcome.checks.empty() && !outcome.written.empty();
    const bool is_rounded = std::ranges::any_of(outcome.written, &Written::is_rounded);
    if (!options.quiet)
      table.print(launch.name, outcome.kernel, spelled_values(step.launch),
                  outcome.failure ? "differs"
                  : is_unknown    ? "unknown"
                  : is_rounded    ? "close"
                                  : "same",
                  describe_written(outcome));
    if (outcome.failure && !first)
      first = {"result",
               launch.title() + " is the first that differs: " + describe_failure(outcome), "",
               exit_failed};
    if (is_unknown && !unknown)
      unknown = {"result", "the capture has no results of " + launch.title() + " to compare with",
                 "", exit_cannot_run};
  }
  if (!unknown && lacks_launches(options.file))
    unknown = {"result", "the capture lacks some of the program's launches", "", exit_cannot_run};
  return first ? first : unknown;
}

} // namespace cldbg
