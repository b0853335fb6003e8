#include "runner/device/step.hpp"

#include "lib/opencl/launch/data_files.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

bool has_parameter(const Step& step, const std::string& name) {
  return step.kernel && find_parameter(step.kernel->signature, name);
}

// The last launch with such a parameter. If there is none, the last to run will report that.
Step* last_with(std::vector<Step>& steps, const std::string& name) {
  Step* last_to_run = nullptr;
  Step* last_that_has_it = nullptr;
  for (auto& step : steps) {
    if (step.kernel)
      last_to_run = &step;
    if (has_parameter(step, name))
      last_that_has_it = &step;
  }
  return last_that_has_it ? last_that_has_it : last_to_run;
}

// Whether the file passes this parameter the buffer of an earlier launch.
bool continues_earlier(const Step& step, const std::string& name) {
  const SourceFunction& signature = step.kernel->signature;
  return std::ranges::any_of(step.launch.arguments, [&](const Assignment& argument) {
    return !argument.from_command_line && argument.value.starts_with("same:") &&
           find_parameter(signature, argument.name) == find_parameter(signature, name);
  });
}

void remove_argument(const Assignment& argument, Step& step) {
  std::erase_if(step.launch.arguments, [&](const Assignment& other) {
    return other.from_command_line && other.name == argument.name;
  });
}

// Every launch starts with the command line's argument. Those with such a parameter keep it, except
// where the file goes on with the buffer that an earlier one has made of it.
void share_out_argument(const Assignment& argument, std::vector<Step>& steps) {
  const Step* last = last_with(steps, argument.name);
  bool earlier_has_it = false;
  for (auto& step : steps) {
    if (has_parameter(step, argument.name)) {
      if (earlier_has_it && continues_earlier(step, argument.name))
        remove_argument(argument, step);
      earlier_has_it = true;
    } else if (&step != last) {
      remove_argument(argument, step);
    }
  }
}

// A buffer or image that an option names.
struct Target {
  std::string name;
  std::string value;
  const Memory* memory;
  ElementType type;
};

// Unlike an argument, a second --expect or --save of one buffer does not replace the first.
std::vector<Target> find_each(const SourceFunction& signature, const Binding& binding,
                              const std::vector<Assignment>& given, const std::string& option) {
  std::vector<Target> targets;
  for (const auto& assignment : given) {
    const std::size_t at =
        parameter_with_memory(signature, binding.memory, assignment.name, option);
    const SourceParameter& parameter = signature.parameters[at];
    targets.push_back({parameter.name, assignment.value, binding.memory[at].get(),
                       binding.memory[at]->type_for(parameter)});
  }
  return targets;
}

// The command line's expectations of a buffer replace the file's.
std::vector<Assignment> expectations_in_force(const SourceFunction& signature,
                                              const std::vector<Assignment>& given) {
  std::vector<Assignment> kept = given;
  std::erase_if(kept, [&](const Assignment& own) {
    const auto parameter = find_parameter(signature, own.name);
    const auto replaces = [&](const Assignment& other) {
      return other.from_command_line && find_parameter(signature, other.name) == parameter;
    };
    return parameter && !own.from_command_line && std::ranges::any_of(given, replaces);
  });
  return kept;
}

std::string contents_of(const Memory& memory) {
  std::string copy;
  memory.read([&](std::string_view bytes) { copy = bytes; });
  return copy;
}

// Each repetition starts from the same contents, so the result is that of one launch.
std::vector<double> run_repeatedly(const Launcher& launcher, const BoundLaunch& launch,
                                   std::size_t repetitions) {
  if (repetitions == 1)
    return {launcher(launch)};
  const SavedInputs inputs(launch);
  std::vector<double> milliseconds = {launcher(launch)};
  while (milliseconds.size() < repetitions) {
    inputs.restore();
    milliseconds.push_back(launcher(launch));
  }
  return milliseconds;
}

// piglit's tester sees no write past a buffer, and accepts anything where NaN is expected. Its
// files rely on both, so there these faults are only noted.
void judge(const Launch& launch, const SourceFunction& signature, const Binding& binding,
           Outcome& outcome) {
  std::string faults;
  const auto add = [&](const std::string& fault, bool piglit_overlooks_it) {
    if (piglit_overlooks_it && launch.is_piglit_test)
      outcome.notes.push_back(fault + ", which piglit overlooks");
    else
      faults += (faults.empty() ? "" : "; ") + fault;
  };
  for (std::size_t at = 0; at < binding.memory.size(); ++at) {
    const Memory* memory = binding.memory[at].get();
    const std::size_t reach = memory ? memory->overrun() : 0;
    if (reach > 0)
      add(fmt::format("the kernel wrote past the end of {}: to byte {} of {}",
                      signature.parameters[at].name, memory->bytes() + reach, memory->bytes()),
          true);
  }
  for (const auto& [name, result] : outcome.checks) {
    const bool only_nans = result.missed_nans == result.mismatches;
    if (result.mismatches > 0)
      add(fmt::format("{} of {} elements of {} are {}", result.mismatches, result.count, name,
                      only_nans ? "not the expected NaN" : "wrong"),
          only_nans);
  }
  if (launch.check_must_fail)
    faults = faults.empty() ? "the results match, but the test expects that they do not" : "";
  if (!faults.empty())
    outcome.failure = {"result", faults, "", exit_failed};
}

} // namespace

void share_out_command_line(const RunOptions& options, std::vector<Step>& steps) {
  for (const auto& argument : options.launch.arguments)
    share_out_argument(argument, steps);
  for (auto& step : steps)
    std::erase_if(step.launch.expectations, [&](const Assignment& expectation) {
      return expectation.from_command_line && last_with(steps, expectation.name) != &step;
    });
  for (const auto& name : options.prints)
    if (Step* step = last_with(steps, name))
      step->prints.push_back({name});
  for (const auto& save : options.saves)
    if (Step* step = last_with(steps, save.name))
      step->saves.push_back(save);
}

SavedInputs::SavedInputs(const BoundLaunch& launch) {
  for (std::size_t at = 0; at < launch.binding.memory.size(); ++at)
    if (const Memory* memory = launch.binding.memory[at].get();
        memory && !launch.kernel.signature.parameters[at].is_const)
      contents_[memory] = contents_of(*memory);
}

void SavedInputs::restore() const {
  for (const auto& saved : contents_)
    saved.first->write([&](char* place) { std::ranges::copy(saved.second, place); });
}

void run_step(const Device& device, const RunOptions& options, Step& step, KeptMemory& kept,
              Launcher launcher) {
  const Kernel& kernel = *step.kernel;
  const SourceFunction& signature = kernel.signature;
  Outcome& outcome = step.outcome;
  const Range range = settle_range(device, kernel, step.launch, options.debug);
  const auto arguments = read_arguments(device, kernel, step.launch, range, kept, options.file);
  const Binding binding = bind_arguments(device, kernel, arguments, kept);

  const auto checked = find_each(
      signature, binding, expectations_in_force(signature, step.launch.expectations), "--expect");
  const auto printed = find_each(signature, binding, step.prints, "--print");
  const auto saved = find_each(signature, binding, step.saves, "--save");
  std::vector<Expectation> expectations;
  expectations.reserve(checked.size());
  for (const auto& target : checked)
    expectations.push_back(read_expectation({target.name, target.value}, target.type,
                                            target.memory->bytes(), step.launch.tolerance));

  outcome.global = range.global;
  outcome.local = range.local;
  outcome.offset = range.offset;
  keep_memory(signature, binding.memory, kept);
  if (options.only_groups) {
    outcome.local = group_size_of(device, kernel, range);
    return;
  }
  if (!launcher)
    launcher = [&](const BoundLaunch&) { return run_kernel(device, kernel, range); };
  outcome.milliseconds =
      run_repeatedly(launcher, {kernel, range, arguments, binding}, options.repeat);

  for (std::size_t at = 0; at < checked.size(); ++at)
    checked[at].memory->read([&](std::string_view bytes) {
      outcome.checks.push_back({checked[at].name, compare(expectations[at].values, bytes.data(),
                                                          expectations[at].tolerance)});
    });
  judge(step.launch, signature, binding, outcome);
  for (const auto& target : printed)
    outcome.printed.push_back({target.name, target.type, contents_of(*target.memory)});
  for (const auto& target : saved)
    target.memory->read([&](std::string_view bytes) {
      write_data_file(target.value, target.type, target.memory->shape_for(target.type), bytes);
    });
}

} // namespace cldbg
