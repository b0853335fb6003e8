#include "runner/device/recorder_builds.hpp"

#include "lib/observe/check/faults.hpp"
#include "runner/device/instrumented_kernel.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

// The macro that lib/observe/instrument/guarded.cl asks for. A work-item's count of turns is the
// same in each run, and so tells apart its visits to one loop.
std::string endless_loop_macro(const checks::Plan& plan, const LaunchFaults& faults) {
  const std::vector<checks::Finding>& findings = faults.run.results.findings;
  const auto cut = std::ranges::find(findings, checks::Kind::endless_loop, &checks::Finding::kind);
  std::string test = "0";
  for (std::size_t at = 0; cut != findings.end() && at < plan.sites.size(); ++at) {
    if (plan.sites[at].kind != cut->kind || plan.sites[at].place != cut->culprit.place)
      continue;
    test += fmt::format(" || site == {} && start == {}ul", at, faults.run.turns_before_cut);
    for (std::size_t dimension = 0; dimension < cut->culprit.work_item.size(); ++dimension)
      test += fmt::format(" && get_global_id({}) == {}ul", dimension,
                          cut->culprit.work_item[dimension]);
  }
  return "#define __cldbg_is_endless(start, site) (" + test + ")\n";
}

} // namespace

Shared<cl_program> EmittedProgram::ready(const std::string& definitions) {
  if (!built_ || (!variables_.empty() && !variables_.are_saved())) // A new build has fresh ones.
    built_ = build_emitted(device_, {.options = options_},
                           definitions + text_ +
                               (variables_.are_saved() ? variables_.copying_kernel() : ""));
  if (variables_.are_saved())
    variables_.load(device_, built_);
  return built_;
}

LaunchFaults find_faults(const Device& device, const DeviceProgram& program,
                         const BoundLaunch& launch, const std::vector<std::string>& allowed,
                         const ProgramVariables& variables, Seconds patience) {
  LaunchFaults faults = {
      .request = {launch.kernel.signature.name, checks::allowed_beside_faults(allowed)}};
  const checks::Allowances allowances(faults.request.allowed);
  if (std::ranges::all_of(checks::fault_kinds,
                          [&](auto kind) { return allowances.allows_all(kind); }))
    return faults;
  try {
    SourceView view = program.view({"check", checks::encoded(faults.request)});
    EmittedProgram checked(device, program.options, std::move(view.text), variables);
    const auto plan = checks::decoded<checks::Plan>(view.index);
    const checks::LaunchCheck state(plan, shape_of(device, launch));
    faults.run = run_with_checks(device, launch, checked.ready(state.definitions()), state,
                                 patience, allowances);
  } catch (const Error& refusal) {
    faults.gap = refusal.what();
  }
  for (const checks::Gap& gap : faults.run.results.gaps)
    if (!gap.is_allowed && faults.run.results.findings.empty())
      faults.gap = gap.reason;
  faults.has_only_divergence = true;
  for (const checks::Finding& finding : faults.run.results.findings) {
    faults.has_only_divergence &= finding.kind == checks::Kind::divergence;
    faults.found.push_back({finding.culprit.work_item, finding.culprit.place.file,
                            finding.culprit.place.line, finding.description,
                            finding.kind == checks::Kind::invalid_access, finding.writes});
  }
  return faults;
}

RecorderBuild::RecorderBuild(const Device& device, const BoundLaunch& launch,
                             EmittedProgram program, std::string macros,
                             const recording::LogPlan& plan, const LaunchFaults& faults)
    : device_(device), launch_(launch), program_(std::move(program)), macros_(std::move(macros)),
      faults_(faults) {
  if (!plan.checks.empty())
    macros_ +=
        endless_loop_macro(checks_.emplace(checks::decoded<checks::Plan>(plan.checks)), faults);
}

void RecorderBuild::run(std::size_t bytes, const std::function<void(char*)>& prepare,
                        const std::function<void(std::string_view)>& use) {
  const Values untouched = {builtin_element("uchar"), bytes, [](auto, auto, char*) {}};
  const auto memory = std::make_shared<Memory>(device_, NewMemory{untouched}, SourceParameter());
  memory->write(prepare);
  if (checks_) { // For the checks, the buffer is one of the kernel's own arguments.
    Kernel kernel = launch_.kernel;
    std::vector<Argument> arguments = launch_.arguments;
    Binding binding = launch_.binding;
    kernel.signature.parameters.emplace_back().name = "cldbg's buffer";
    arguments.emplace_back(SameAs());
    binding.memory.push_back(memory);
    const BoundLaunch launch = {kernel, launch_.range, arguments, binding};
    const checks::LaunchCheck state(*checks_, shape_of(device_, launch));
    run_with_checks(device_, launch, program_.ready(state.definitions() + macros_), state,
                    Seconds(0), checks::Allowances(faults_.request.allowed),
                    faults_.run.most_turns);
  } else {
    InstrumentedKernel(device_, program_.ready(macros_), launch_.kernel, launch_.arguments,
                       launch_.binding)
        .run(launch_.range, memory->handle());
  }
  memory->read(use);
}

} // namespace cldbg
