#include "lib/verify/crosscheck/crosscheck.hpp"

#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/parser.hpp"
#include "lib/verify/crosscheck/device.hpp"
#include "lib/verify/crosscheck/generator.hpp"
#include "lib/verify/crosscheck/kernel_text.hpp"
#include "lib/verify/crosscheck/reproducers.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <list>

namespace cldbg::crosscheck {
namespace {

// How many new expressions a round takes on. It bounds the memory of a run of any length.
constexpr std::size_t expressions_per_round = 5000;

// Trees with COUNT counted parts between them.
Expressions generate(Generator& generator, std::size_t count) {
  Expressions roots;
  while (count > 0) {
    auto root = generator.next();
    if (const auto parts = counted_parts(root).size(); parts <= count) {
      count -= parts;
      roots.push_back(std::move(root));
    }
  }
  return roots;
}

// Calls TAKE with each round's trees.
void generate_rounds(const Settings& settings, const Variables& variables,
                     const std::function<void(const Expressions&)>& take) {
  Generator generator(variables, settings.seed, settings.uses_extension);
  for (std::size_t done = 0; done < settings.count; done += expressions_per_round)
    take(generate(generator, std::min<std::size_t>(expressions_per_round, settings.count - done)));
}

std::optional<Device> second_device(Workspace& workspace, const Settings& settings) {
  if (settings.second_runtime.empty())
    return std::nullopt;
  Environment environment = DeviceChoice{.runtime = settings.second_runtime}.environment();
  // The first device's platform and name mean nothing in another runtime.
  for (const char* variable : {"CLDBG_PLATFORM", "CLDBG_DEVICE", "CLDBG_DEVICE_TYPE"})
    environment[variable] = "";
  return Device(workspace, environment);
}

// The extension has to be right whatever GDB's faults are.
known::Failures failures_that_excuse(const Settings& settings) {
  known::Failures failures = known::read_failures(settings.known_failures);
  if (settings.uses_extension)
    std::erase_if(failures.rules, [](const auto& rule) { return rule.owner == Owner::debugger; });
  return failures;
}

// The devices of a run, and the variables that all of them can hold.
struct DeviceSetup {
  explicit DeviceSetup(const Settings& settings)
      : workspace(settings.jobs), device(workspace, settings.device.environment()),
        second(second_device(workspace, settings)),
        variables({device.features().fp16 && (!second || second->features().fp16),
                   device.features().fp64 && (!second || second->features().fp64)}) {}

  Workspace workspace;
  Device device;
  std::optional<Device> second;
  Variables variables;
};

// Each debugger of a run has the same expressions confirmed, one after the other.
Observer remembering_last(const Device& device) {
  const auto last = std::make_shared<std::pair<Expressions, std::vector<Observation>>>();
  return [&device, last](const Expressions& asked) {
    if (asked != last->first)
      *last = {asked, device.observe(asked)};
    return last->second;
  };
}

std::vector<Search::ConfirmingDevice> confirming_devices(const DeviceSetup& setup) {
  std::vector<Search::ConfirmingDevice> all = {{Witness::device, remembering_last(setup.device)}};
  if (setup.second)
    all.push_back({Witness::second_device, remembering_last(*setup.second)});
  return all;
}

// The check of one debugger.
class Crosscheck {
public:
  Crosscheck(const Settings& settings, const std::string& debugger, DeviceSetup& setup,
             const std::vector<Search::ConfirmingDevice>& devices)
      : settings_(settings), setup_(setup), devices_(devices),
        known_(failures_that_excuse(settings),
               {find_debugger(debugger).program, settings.fixed_causes}),
        debugger_(setup.workspace, job_settings(debugger), setup.variables,
                  settings.uses_extension),
        findings_(setup.variables, known_, [this](Witness witness) { return versions(witness); }),
        search_(setup.variables, findings_, ask_debugger(), devices),
        planned_(settings.expressions.empty() ? settings.count : 0) {
    debugger_.on_misread = [this](const ExpressionPtr& reading, const Observation& observation) {
      // The extension does without the runtime's debug information.
      record(reading, observation,
             settings_.uses_extension ? Witness::debugger : Witness::debug_information);
    };
  }

  void take_round(const Expressions& roots) {
    search_.admit(roots);
    search_.run_round();
  }

  void finish() {
    if (!settings_.expressions.empty())
      admit_own_expressions();
    while (search_.is_busy())
      search_.run_round();
    polish();
    outcome_.findings = findings_.sorted();
    describe_run();
    if (!settings_.output.empty()) {
      step_ = "trying the reproducers";
      write_reproducers(outcome_, settings_, setup_.variables, debugger_);
    }
    is_finished_ = true;
  }

  bool has_begun() const { return search_.tally().total() > 0; }
  bool is_finished() const { return is_finished_; }

  std::string activity() const {
    return fmt::format("{} of {} expressions, findings: {}{}", search_.tally().total(), planned_,
                       findings_.size(), step_.empty() ? "" : ", " + step_);
  }

  // FAILURE is what ended the run, if anything did.
  Outcome outcome(const std::optional<Error>& failure) {
    if (!is_finished_) {
      outcome_.failure = failure;
      outcome_.findings = findings_.sorted();
    }
    describe_run();
    return std::move(outcome_);
  }

private:
  JobSettings job_settings(const std::string& debugger) const {
    return {.debugger = find_debugger(debugger),
            .environment = setup_.device.environment(),
            .reply_timeout = settings_.timeout};
  }

  std::vector<std::string> versions(Witness witness) const {
    const Device& device = witness == Witness::second_device ? *setup_.second : setup_.device;
    return {debugger_.version(), device.runtime()};
  }

  Observer ask_debugger() {
    return [this](const Expressions& asked) { return debugger_.observe(asked); };
  }

  void describe_run() {
    outcome_.debugger = debugger_.version();
    if (settings_.uses_extension && !outcome_.debugger.empty())
      outcome_.debugger += " with the extension";
    outcome_.runtime = setup_.device.runtime();
    outcome_.second_runtime = setup_.second ? setup_.second->runtime() : "";
    outcome_.tally = search_.tally();
    outcome_.kernel_time = setup_.workspace.kernel_time;
    outcome_.debugger_time = setup_.workspace.debugger_time;
  }

  void record(const ExpressionPtr& expression, const Observation& observation, Witness witness) {
    for (const auto& mismatch : findings_.judge(expression, observation, witness))
      findings_.add(mismatch);
  }

  // What the model cannot evaluate, the device can.
  ExpressionPtr read_expression(const std::string& text) const {
    const Scope scope = [this](const std::string& name) {
      const auto variable = setup_.variables.find(name);
      return variable ? make_variable(variable) : nullptr;
    };
    try {
      const auto expression = parse_expression(text, scope);
      if (!expression->is_number())
        throw Error("it is not a scalar or a vector");
      visit(expression, [&](const ExpressionPtr& part) {
        if (!setup_.variables.features().has(part->type()))
          throw Error("the device has no " + part->type().element().name());
      });
      return expression;
    } catch (const Undefined& undefined) {
      throw Error(fmt::format("it has no one right answer: {}", undefined.what()));
    } catch (const Invalid&) {
      const auto named = named_variables(text, scope);
      const DeviceAnswer answer = setup_.device.compute({make_opaque(text, named, {})}).front();
      if (!answer.failure.empty())
        throw Error(answer.failure.find("'put'") == std::string::npos
                        ? answer.failure
                        : "it is not a scalar or a vector");
      return make_opaque(text, named, answer.value);
    }
  }

  void admit_own_expressions() {
    Expressions roots, wholes;
    for (const auto& text : settings_.expressions) {
      try {
        roots.push_back(read_expression(std::string(trim(text))));
      } catch (const Interrupted&) {
        throw;
      } catch (const Error& error) {
        throw Error(fmt::format("--expr {}: {}", shell_quote(excerpt(text)), error.what()));
      }
      planned_ += counted_parts(roots.back()).size();
      wholes.insert(wholes.end(), {as_typed(roots.back(), text), roots.back()});
    }
    search_.admit(roots);
    const auto observations = debugger_.observe(wholes);
    for (std::size_t at = 0; at < wholes.size(); at += 2) {
      outcome_.own_expressions.push_back({wholes[at], observations[at]});
      if (observations[at + 1].is_right()) // Then only the user's spelling can be wrong.
        record(wholes[at], observations[at], Witness::debugger);
    }
  }

  static ExpressionPtr as_typed(const ExpressionPtr& expression, const std::string& text) {
    Expressions named;
    for (const auto& variable : variables_of(expression))
      named.push_back(make_variable(variable));
    auto typed = std::make_shared<Expression>(
        *make_opaque(std::string(trim(text)), named, expression->value));
    typed->ulps = expression->ulps;
    typed->has_fixed_type = expression->has_fixed_type;
    return typed;
  }

  // Shrinking follows the model, so the devices must confirm what it arrives at.
  void polish() {
    step_ = "shrinking";
    findings_.polish(Witness::debugger, ask_debugger());
    Expressions examples;
    for (const Finding& finding : findings_.sorted())
      if (finding.example.fault.witness == Witness::debugger)
        examples.push_back(finding.example.expression);
    for (const auto& [witness, observe] : devices_) {
      const auto observations = observe(examples);
      for (std::size_t at = 0; at < examples.size(); ++at)
        record(examples[at], observations[at], witness);
      findings_.polish(witness, observe);
    }
  }

  const Settings& settings_;
  DeviceSetup& setup_;
  const std::vector<Search::ConfirmingDevice>& devices_;
  KnownFaults known_;
  DebuggerUnderTest debugger_;
  Findings findings_;
  Search search_;
  std::size_t planned_;
  Outcome outcome_;
  bool is_finished_ = false;
  std::string step_;
};

} // namespace

std::vector<Outcome> run_crosscheck(const Settings& settings, const Progress& progress) {
  if (!settings.output.empty() && settings.debuggers.size() > 1)
    throw Error("-o writes the reproducers of one debugger, so give --gdb once");
  if (!settings.output.empty())
    prepare_output(settings.output);
  DeviceSetup setup(settings);
  const auto devices = confirming_devices(setup);
  std::list<Crosscheck> checks;
  for (const std::string& debugger : settings.debuggers)
    checks.emplace_back(settings, debugger, setup, devices);
  setup.workspace.on_tick([&] {
    const auto unfinished = std::ranges::find(checks, false, &Crosscheck::is_finished);
    if (unfinished != checks.end())
      progress(unfinished->activity());
  });

  std::optional<Error> failure;
  try {
    if (settings.expressions.empty())
      generate_rounds(settings, setup.variables, [&](const Expressions& roots) {
        for (Crosscheck& check : checks)
          check.take_round(roots);
      });
    for (Crosscheck& check : checks)
      check.finish();
  } catch (const Error& error) {
    if (!checks.front().has_begun())
      throw;
    failure = error;
  }
  std::vector<Outcome> outcomes;
  for (Crosscheck& check : checks)
    outcomes.push_back(check.outcome(failure));
  return outcomes;
}

std::string variables_kernel(const Settings& settings) {
  return KernelText{.variables = DeviceSetup(settings).variables.all(), .body = stop_statement}
      .text();
}

void list_expressions(const Settings& settings,
                      const std::function<void(const std::string&)>& show) {
  const Variables variables = DeviceSetup(settings).variables;
  generate_rounds(settings, variables, [&](const Expressions& roots) {
    for (const auto& root : roots)
      for (const auto& part : counted_parts(root))
        show(part->text);
  });
}

} // namespace cldbg::crosscheck
