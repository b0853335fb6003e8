#include "lib/doctor/findings.hpp"

#include "lib/support/error.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace cldbg {
namespace {

using Json = nlohmann::ordered_json;

constexpr int report_version = 1;

const char* name_of(StageVerdict verdict) {
  constexpr const char* names[] = {"works", "partly", "fails", "untried"};
  return names[static_cast<int>(verdict)];
}

bool has_device(const Findings& findings) {
  return std::ranges::any_of(findings.runtimes,
                             [](const FoundRuntime& found) { return !found.devices.empty(); });
}

std::string summary_of(const Findings& findings) {
  if (!has_device(findings))
    return "No OpenCL device was found. Install a runtime (Debian package: pocl-opencl-icd).";
  if (findings.debuggers.empty())
    return "No debugger was found. Install one (Debian package: gdb).";
  if (findings.trials.empty())
    return "No debugger could be tried. It takes one that starts, and a runtime that runs kernels "
           "on the CPU (Debian package: pocl-opencl-icd).";
  return status_of(findings) == exit_ok ? "Kernels can be debugged here."
                                        : "No debugger stopped at a line of the kernel.";
}

// Gives each distinct remark one number, however many rows need it.
class Notes {
public:
  std::string cell(const StageResult& result) {
    if (result.seen.empty())
      return name_of(result.verdict);
    const std::string note =
        fmt::format("{}: {}\n      {}", result.stage, result.seen, result.advice);
    const auto known = std::ranges::find(notes_, note);
    const auto number = known - notes_.begin() + 1;
    if (known == notes_.end())
      notes_.push_back(note);
    return fmt::format("{} [{}]", name_of(result.verdict), number);
  }

  std::string text() const {
    std::string all = notes_.empty() ? "" : "\nNotes\n";
    for (std::size_t at = 0; at < notes_.size(); ++at)
      all += fmt::format("  [{}] {}\n", at + 1, notes_[at]);
    return all;
  }

private:
  std::vector<std::string> notes_;
};

std::string runtimes_as_text(const Findings& findings, Notes& notes) {
  std::string text = "Runtimes (--runtime) and devices (--device)\n";
  for (const auto& found : findings.runtimes) {
    text += fmt::format("  {:<12} {}\n", found.runtime.name, found.runtime.vendors.string());
    if (found.devices.empty())
      text += fmt::format("    no device: {}\n", found.trouble);
    for (const auto& device : found.devices) {
      text += fmt::format("    {}: {} ({}; {} {})\n      ", device.index, device.name, device.type,
                          device.platform, device.version);
      for (const auto& result : device.stages)
        text += fmt::format(" {} {};", result.stage, notes.cell(result));
      text.back() = device.runs_on_host ? '\n' : ';';
      text += device.runs_on_host ? "" : " a host debugger cannot stop in its kernels\n";
    }
  }
  return text;
}

std::string programs_as_text(const Findings& findings) {
  std::string text = "\nDebuggers (--gdb)\n";
  for (const auto& found : findings.debuggers) {
    const bool lacks_python = !found.has_python && !found.debugger.is_lldb;
    text += fmt::format("  {:<12} {:<8} {}{}\n", found.debugger.name, found.version,
                        found.debugger.program.string(),
                        !found.trouble.empty() ? ": " + found.trouble
                        : lacks_python         ? ": it lacks Python, which cldbg debug needs"
                                               : "");
  }
  text += "\nOther programs\n";
  for (const auto& tool : findings.tools)
    text +=
        fmt::format("  {:<12} {}\n", tool.name,
                    !tool.path.empty() ? tool.path
                                       : fmt::format("missing; {} needs it (Debian package: {})",
                                                     tool.needed_by, tool.package));
  return text;
}

std::string trials_as_text(const Findings& findings, Notes& notes) {
  if (findings.trials.empty())
    return {};
  std::string text;
  const auto add_row = [&](const std::string& device, const std::string& debugger,
                           const std::function<std::string(const StageResult&)>& cell,
                           const Stages& stages) {
    text += fmt::format("  {:<14} {:<10}", device, debugger);
    for (const auto& result : stages)
      text += fmt::format(" {:<11}", cell(result));
    text.replace(text.find_last_not_of(' ') + 1, text.npos, "\n");
  };
  add_row("device", "debugger", &StageResult::stage, findings.trials[0].stages);
  for (const auto& trial : findings.trials)
    add_row(
        trial.device->runtime + " " + trial.device->index, trial.debugger->debugger.name,
        [&](const StageResult& result) { return notes.cell(result); }, trial.stages);
  return "\nDebugging\n" + text;
}

Json json_of(const Stages& stages) {
  Json json = Json::object();
  for (const auto& result : stages)
    json[result.stage] = {
        {"verdict", name_of(result.verdict)}, {"seen", result.seen}, {"advice", result.advice}};
  return json;
}

Json json_of(const FoundRuntime& found) {
  Json devices = Json::array();
  for (const auto& device : found.devices)
    devices.push_back({{"index", device.index},
                       {"name", device.name},
                       {"type", device.type},
                       {"platform", device.platform},
                       {"version", device.version},
                       {"runs_on_host", device.runs_on_host},
                       {"stages", json_of(device.stages)}});
  return {{"name", found.runtime.name},
          {"vendors", found.runtime.vendors.string()},
          {"trouble", found.trouble},
          {"devices", devices}};
}

} // namespace

int status_of(const Findings& findings) {
  for (const auto& trial : findings.trials)
    for (const auto& result : trial.stages)
      if (result.stage == "line" && result.verdict == StageVerdict::works)
        return exit_ok;
  return has_device(findings) ? exit_failed : exit_cannot_run;
}

std::string findings_as_text(const Findings& findings) {
  Notes notes;
  std::string text = runtimes_as_text(findings, notes) + programs_as_text(findings);
  text += trials_as_text(findings, notes);
  return text + notes.text() + "\n" + summary_of(findings) + "\n";
}

std::string findings_as_json(const Findings& findings) {
  Json json = {{"format", "cldbg-doctor"},      {"version", report_version},
               {"status", status_of(findings)}, {"summary", summary_of(findings)},
               {"runtimes", Json::array()},     {"debuggers", Json::array()},
               {"tools", Json::array()},        {"trials", Json::array()}};
  for (const auto& found : findings.runtimes)
    json["runtimes"].push_back(json_of(found));
  for (const auto& found : findings.debuggers)
    json["debuggers"].push_back({{"name", found.debugger.name},
                                 {"program", found.debugger.program.string()},
                                 {"version", found.version},
                                 {"python", found.has_python},
                                 {"trouble", found.trouble}});
  for (const auto& tool : findings.tools)
    json["tools"].push_back({{"name", tool.name},
                             {"program", tool.path},
                             {"needed_by", tool.needed_by},
                             {"package", tool.package}});
  for (const auto& trial : findings.trials)
    json["trials"].push_back({{"runtime", trial.device->runtime},
                              {"device", trial.device->index},
                              {"debugger", trial.debugger->debugger.name},
                              {"stages", json_of(trial.stages)}});
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace cldbg
