#include "lib/verify/doctor/diagnosis.hpp"

#include "lib/base/support/error.hpp"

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

bool has_device(const Diagnosis& diagnosis) {
  return std::ranges::any_of(diagnosis.runtimes,
                             [](const FoundRuntime& found) { return !found.devices.empty(); });
}

bool has_stopped(const Stages& stages) {
  return std::ranges::any_of(stages, [](const StageResult& result) {
    return result.stage == "line" && result.verdict == StageVerdict::works;
  });
}

bool stops_at_a_line(const Diagnosis& diagnosis) {
  if (std::ranges::any_of(diagnosis.trials, has_stopped, &Trial::stages))
    return true;
  // Without DejaGnu no stage is tried, and "cldbg debug" may work all the same.
  return std::ranges::any_of(diagnosis.debuggers, [](const FoundDebugger& found) {
    return found.debug_command.verdict == StageVerdict::works;
  });
}

// The debuggers with which "cldbg debug" has this verdict.
std::string debuggers_with(StageVerdict verdict, const Diagnosis& diagnosis) {
  std::string names;
  for (const auto& found : diagnosis.debuggers)
    if (found.debug_command.verdict == verdict)
      names += (names.empty() ? "" : ", ") + found.debugger.command;
  return names;
}

std::string summary_without_boards(const Diagnosis& diagnosis) {
  if (!has_device(diagnosis))
    return "No OpenCL device was found. Install a runtime (Debian package: pocl-opencl-icd).";
  if (diagnosis.debuggers.empty())
    return "No debugger was found. Install one (Debian package: gdb).";
  if (diagnosis.trials.empty())
    return "No debugger could be tried. It takes one that starts, and a runtime that runs kernels "
           "on the CPU (Debian package: pocl-opencl-icd).";
  if (!stops_at_a_line(diagnosis))
    return "No debugger stopped at a line of the kernel.";
  const std::string usable = debuggers_with(StageVerdict::works, diagnosis);
  const std::string unusable = debuggers_with(StageVerdict::fails, diagnosis);
  if (usable.empty() && unusable.empty())
    return "Tests can run here, but 'cldbg debug' needs GDB.";
  if (usable.empty())
    return "Tests can run here, but 'cldbg debug' cannot use " + unusable + ".";
  if (!unusable.empty())
    return "Kernels can be debugged here, but 'cldbg debug' cannot use " + unusable + ".";
  return "Kernels can be debugged here.";
}

std::string summary_of(const Diagnosis& diagnosis) {
  std::string summary = summary_without_boards(diagnosis);
  for (const auto& trial : diagnosis.boards)
    if (!has_stopped(trial.stages))
      summary += " Tests cannot run on the board " + trial.board + ".";
  return summary;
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

std::string runtimes_as_text(const Diagnosis& diagnosis, Notes& notes) {
  std::string text = "Runtimes (--runtime) and devices (--device)\n";
  for (const auto& found : diagnosis.runtimes) {
    text += fmt::format("  {:<12} {}\n", found.runtime.name, found.runtime.vendors.string());
    if (found.devices.empty())
      text += fmt::format("    no device: {}\n", found.trouble);
    for (const auto& device : found.devices) {
      const DeviceFacts& facts = device.facts;
      text += fmt::format("    {}: {} ({}; {} {})\n      ", facts.index, facts.name, facts.type,
                          facts.platform, facts.version);
      for (const auto& result : device.stages)
        text += fmt::format(" {} {};", result.stage, notes.cell(result));
      if (facts.runs_on_host)
        text.back() = '\n';
      else
        text += " a host debugger cannot stop in its kernels\n";
    }
  }
  return text;
}

std::string remark_on(const FoundDebugger& found, Notes& notes) {
  if (!found.trouble.empty())
    return ": " + found.trouble;
  if (found.debug_command.verdict == StageVerdict::untried)
    return "";
  return ": cldbg debug " + notes.cell(found.debug_command);
}

std::string programs_as_text(const Diagnosis& diagnosis, Notes& notes) {
  std::string text = "\nDebuggers (--gdb)\n";
  for (const auto& found : diagnosis.debuggers)
    text += fmt::format("  {:<12} {:<8} {}{}\n", found.debugger.command, found.version,
                        found.debugger.program.string(), remark_on(found, notes));
  text += "\nOther programs\n";
  for (const auto& tool : diagnosis.tools)
    text +=
        fmt::format("  {:<12} {}\n", tool.name,
                    !tool.path.empty() ? tool.path
                                       : fmt::format("missing; {} needs it (Debian package: {})",
                                                     tool.needed_by, tool.package));
  return text;
}

std::string row_of(const std::string& place, const std::string& debugger, const Stages& stages,
                   const std::function<std::string(const StageResult&)>& cell) {
  std::string text = fmt::format("  {:<14} {:<10}", place, debugger);
  for (const auto& result : stages)
    text += fmt::format(" {:<11}", cell(result));
  return text.replace(text.find_last_not_of(' ') + 1, text.npos, "\n");
}

std::string trials_as_text(const Diagnosis& diagnosis, Notes& notes) {
  if (diagnosis.trials.empty())
    return {};
  std::string text = row_of("device", "debugger", diagnosis.trials[0].stages, &StageResult::stage);
  for (const auto& trial : diagnosis.trials)
    text += row_of(trial.device->runtime + " " + trial.device->facts.index,
                   trial.debugger->debugger.command, trial.stages,
                   std::bind_front(&Notes::cell, &notes));
  return "\nDebugging\n" + text;
}

std::string boards_as_text(const Diagnosis& diagnosis, Notes& notes) {
  std::string heading, rows;
  for (const auto& trial : diagnosis.boards)
    if (trial.trouble.empty()) {
      heading = row_of("board", "debugger", trial.stages, &StageResult::stage);
      rows +=
          row_of(trial.board, trial.debugger, trial.stages, std::bind_front(&Notes::cell, &notes));
    } else {
      rows += fmt::format("  {}\n", trial.trouble);
    }
  return rows.empty() ? "" : "\nBoards (--board)\n" + heading + rows;
}

Json json_of(const StageResult& result) {
  return {{"verdict", name_of(result.verdict)}, {"seen", result.seen}, {"advice", result.advice}};
}

Json json_of(const Stages& stages) {
  Json json = Json::object();
  for (const auto& result : stages)
    json[result.stage] = json_of(result);
  return json;
}

Json json_of(const FoundRuntime& found) {
  Json devices = Json::array();
  for (const auto& device : found.devices)
    devices.push_back({{"index", device.facts.index},
                       {"name", device.facts.name},
                       {"type", device.facts.type},
                       {"platform", device.facts.platform},
                       {"version", device.facts.version},
                       {"runs_on_host", device.facts.runs_on_host},
                       {"stages", json_of(device.stages)}});
  return {{"name", found.runtime.name},
          {"vendors", found.runtime.vendors.string()},
          {"trouble", found.trouble},
          {"devices", devices}};
}

} // namespace

int status_of(const Diagnosis& diagnosis) {
  const bool debug_fails = debuggers_with(StageVerdict::works, diagnosis).empty() &&
                           !debuggers_with(StageVerdict::fails, diagnosis).empty();
  if (stops_at_a_line(diagnosis) && !debug_fails &&
      std::ranges::all_of(diagnosis.boards, has_stopped, &BoardTrial::stages))
    return exit_ok;
  return has_device(diagnosis) ? exit_failed : exit_cannot_run;
}

std::string diagnosis_as_text(const Diagnosis& diagnosis) {
  Notes notes;
  std::string text = runtimes_as_text(diagnosis, notes);
  text += programs_as_text(diagnosis, notes);
  text += trials_as_text(diagnosis, notes);
  text += boards_as_text(diagnosis, notes);
  return text + notes.text() + "\n" + summary_of(diagnosis) + "\n";
}

std::string diagnosis_as_json(const Diagnosis& diagnosis) {
  Json json = {{"format", "cldbg-doctor"},       {"version", report_version},
               {"status", status_of(diagnosis)}, {"summary", summary_of(diagnosis)},
               {"runtimes", Json::array()},      {"debuggers", Json::array()},
               {"tools", Json::array()},         {"trials", Json::array()},
               {"boards", Json::array()}};
  for (const auto& found : diagnosis.runtimes)
    json["runtimes"].push_back(json_of(found));
  for (const auto& found : diagnosis.debuggers)
    json["debuggers"].push_back({{"name", found.debugger.command},
                                 {"program", found.debugger.program.string()},
                                 {"version", found.version},
                                 {"python", found.has_python},
                                 {"debug", json_of(found.debug_command)},
                                 {"trouble", found.trouble}});
  for (const auto& tool : diagnosis.tools)
    json["tools"].push_back({{"name", tool.name},
                             {"program", tool.path},
                             {"needed_by", tool.needed_by},
                             {"package", tool.package}});
  for (const auto& trial : diagnosis.trials)
    json["trials"].push_back({{"runtime", trial.device->runtime},
                              {"device", trial.device->facts.index},
                              {"debugger", trial.debugger->debugger.command},
                              {"stages", json_of(trial.stages)}});
  for (const auto& trial : diagnosis.boards)
    json["boards"].push_back({{"name", trial.board},
                              {"debugger", trial.debugger},
                              {"runtime", trial.runtime},
                              {"trouble", trial.trouble},
                              {"stages", json_of(trial.stages)}});
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace cldbg
