#include "lib/verify/doctor/survey.hpp"

#include "lib/base/process/pool.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/harness/driver/board.hpp"
#include "lib/opencl/launch/outcome.hpp"
#include "lib/opencl/launch/run_options.hpp"
#include "lib/opencl/toolchains/toolchains.hpp"
#include "lib/verify/doctor/trial.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <unistd.h>

namespace cldbg {
namespace {

std::vector<Runtime> runtimes_to_try(const SurveyRequest& request) {
  std::vector<Runtime> runtimes;
  std::ranges::transform(request.runtimes, std::back_inserter(runtimes), find_runtime);
  if (!runtimes.empty())
    return runtimes;
  // Other commands would use only this one.
  if (const char* vendors = std::getenv("OCL_ICD_VENDORS"); vendors && *vendors)
    return {{"$OCL_ICD_VENDORS", vendors}};
  return installed_runtimes();
}

// A board is installed if one of cldbg's own has the name of a toolchain.
std::vector<std::string> boards_to_try(const SurveyRequest& request) {
  std::vector<std::string> boards = request.boards;
  if (boards.empty() && request.runtimes.empty() && request.debuggers.empty() &&
      request.device.words().empty())
    for (const fs::path& folder : toolchain_folders())
      if (fs::exists(data_folder() / "testsuite/boards" / (folder.filename() += ".exp")))
        boards.push_back(folder.filename());
  return boards;
}

std::vector<FoundTool> find_tools() {
  std::vector<FoundTool> tools = {{"runtest", "testing or trying a debugger", "dejagnu"},
                                  {"cc", "a test with a host program", "gcc"},
                                  {"gdbserver", "testing through gdbserver", "gdbserver"},
                                  {"objdump", "cldbg dump", "binutils"}};
  for (auto& tool : tools)
    tool.path = find_program(tool.name).value_or("");
  return tools;
}

std::string trouble_of(const ProcessResult& result) {
  const std::string said = last_line(result.out + result.err);
  return "it " + result.describe() + (said.empty() ? "" : ": " + said);
}

void read_devices(const ProcessResult& result, const Environment& environment,
                  FoundRuntime& found) {
  try {
    for (const DeviceFacts& facts : read_device_listing(result)) {
      found.devices.push_back({found.runtime.name, facts, environment});
      found.devices.back().environment["CLDBG_DEVICE"] = facts.index;
    }
  } catch (const Error& failure) {
    found.trouble = failure.what();
  }
}

// "GNU gdb (Debian 13.1-3) 13.1", "lldb version 19.1.7"
void read_version(const ProcessResult& result, FoundDebugger& found) {
  // Without its own Python modules, gdb may let Python's line overtake the banner.
  auto lines = split(result.out, '\n');
  found.has_python = std::erase(lines, "python works") > 0;
  const std::string_view banner = lines.empty() ? "" : lines[0];
  const auto start = banner.find_first_of("0123456789", banner.rfind(") ") + 1);
  if (start == banner.npos || banner.find(found.debugger.kind->name) == banner.npos) {
    found.trouble = "it does not start as a debugger: " + trouble_of(result);
    return;
  }
  found.version = banner.substr(start, banner.find(' ', start) - start);
}

Stages judge_launch(const ProcessResult& result, const Journal& journal) {
  if (result.ok())
    return {{"build", StageVerdict::works}, {"run", StageVerdict::works}};
  const std::string seen =
      journal.failure
          ? std::string(trim(journal.failure->cause + " " + last_line(journal.failure->details)))
          : trouble_of(result);
  const std::string advice = "Its kernel cache must be writable, and PoCL needs a linker. "
                             "'cldbg run --debug " +
                             shell_quote(doctor_kernel().string()) + "' shows more.";
  if (journal.stage == "launch")
    return {{"build", StageVerdict::works}, {"run", StageVerdict::fails, seen, advice}};
  return {{"build", StageVerdict::fails, seen, advice}, {"run"}};
}

class Surveyor {
public:
  explicit Surveyor(const SurveyRequest& request) : request_(request), pool_(available_cores()) {}

  Diagnosis run() {
    for (const auto& runtime : runtimes_to_try(request_))
      diagnosis_.runtimes.push_back({runtime});
    for (const auto& name : request_.debuggers)
      diagnosis_.debuggers.push_back({find_debugger(name)});
    if (request_.debuggers.empty())
      for (const auto& debugger : installed_debuggers())
        diagnosis_.debuggers.push_back({debugger});
    diagnosis_.tools = find_tools();
    for (const auto& name : boards_to_try(request_))
      diagnosis_.boards.push_back({name});

    std::ranges::for_each(diagnosis_.runtimes, [&](auto& found) { list_devices(found); });
    std::ranges::for_each(diagnosis_.debuggers, [&](auto& found) { ask_version(found); });
    pool_.wait();
    for (auto& found : diagnosis_.runtimes)
      std::ranges::for_each(found.devices, [&](auto& device) { try_launch(device); });
    pool_.wait();
    std::ranges::for_each(diagnosis_.boards, [&](auto& trial) { try_on_board(trial); });
    choose_trials();
    std::ranges::for_each(diagnosis_.trials, [&](auto& trial) { try_debugging(trial); });
    std::ranges::for_each(diagnosis_.debuggers, [&](auto& found) { try_debug_command(found); });
    pool_.wait();
    show_progress("");
    return std::move(diagnosis_);
  }

private:
  static void show_progress(const std::string& text) {
    if (isatty(STDERR_FILENO))
      fmt::print(stderr, "\r\033[K{}", text);
  }

  void start(Process process, const ProcessPool::OnEnd& on_end) {
    process.timeout = request_.timeout;
    process.unset = {"DEBUGINFOD_URLS"};
    pool_.start(std::move(process), on_end);
  }

  void list_devices(FoundRuntime& found) {
    Environment environment = request_.device.environment();
    for (const auto& [name, value] : found.runtime.environment())
      environment[name] = value;
    start(device_listing(environment), [&found, environment](const ProcessResult& result) {
      read_devices(result, environment, found);
    });
  }

  void ask_version(FoundDebugger& found) {
    const Process process{.words = found.debugger.words(found.debugger.kind->version_words)};
    try {
      start(process, [&found](const ProcessResult& result) { read_version(result, found); });
    } catch (const Interrupted&) {
      throw;
    } catch (const Error& failure) {
      found.trouble = failure.what();
    }
  }

  void try_launch(FoundDevice& device) {
    show_progress("trying " + device.runtime);
    const fs::path journal = folder_.path() / std::to_string(++tries_);
    start({.words = runner_command(
               {.file = doctor_kernel(), .debug = true, .journal = journal, .quiet = true}),
           .environment = device.environment},
          [&device, journal](const ProcessResult& result) {
            device.stages = judge_launch(result, read_journal(journal));
          });
  }

  // All pairs would take minutes, so unless the user names debuggers, the first meets every device
  // and the others the first device.
  void choose_trials() {
    bool is_first_device = true;
    for (const auto& found : diagnosis_.runtimes)
      for (const auto& device : found.devices) {
        if (!device.facts.runs_on_host || device.stages.back().verdict != StageVerdict::works)
          continue;
        for (const auto& debugger : diagnosis_.debuggers) {
          if (debugger.version.empty())
            continue;
          diagnosis_.trials.push_back({&device, &debugger});
          if (!is_first_device && request_.debuggers.empty())
            break;
        }
        is_first_device = false;
      }
  }

  void try_debugging(Trial& trial) {
    const Debugger& debugger = trial.debugger->debugger;
    show_progress("trying " + trial.device->runtime + " with " + debugger.name);
    trial.stages = {{"breakpoint"}, {"line"}, {"locals"}, {"groups"}, {"calls"}};
    if (!find_program("runtest"))
      return;
    const fs::path folder = folder_.path() / std::to_string(++tries_);
    const JobSettings settings = {.debugger = debugger, .environment = trial.device->environment};
    start(ask::prepare_inquiry(trial_inquiry(), settings, folder),
          [&trial, &debugger, folder](const ProcessResult& result) {
            trial.stages =
                judge_trial(debugger, ask::collect_replies(trial_inquiry(), folder, result));
          });
  }

  // With the first GDB that the user has named, or else the board's own.
  void try_on_board(BoardTrial& trial) {
    show_progress("trying the board " + trial.board);
    JobSettings settings = {.board = find_board(trial.board),
                            .environment = request_.device.environment(),
                            .kernel_cache = lasting_kernel_cache()};
    try {
      settings.debugger = find_debugger(request_.debuggers.empty() ? "gdb" : request_.debuggers[0]);
      settings.board = try_board(settings);
    } catch (const Interrupted&) {
      throw;
    } catch (const Error& failure) {
      trial.trouble = failure.what();
      return;
    }
    // A board may be an emulator, whose compiler takes ten times as long.
    settings.job_timeout = 10 * request_.timeout;
    const fs::path folder = folder_.path() / std::to_string(++tries_);
    pool_.start(ask::prepare_inquiry(trial_inquiry(), settings, folder),
                [&trial, settings, folder](const ProcessResult& result) {
                  const ask::Replies replies =
                      ask::collect_replies(trial_inquiry(), folder, result);
                  trial.debugger = replies.versions.debugger;
                  trial.runtime = replies.versions.runtime;
                  trial.stages = judge_trial(settings.debugger, replies);
                });
  }

  void try_debug_command(FoundDebugger& found) {
    const auto trial = std::ranges::find(diagnosis_.trials, &found, &Trial::debugger);
    if (trial == diagnosis_.trials.end() || !found.debugger.kind->loads_extension)
      return;
    show_progress("trying cldbg debug with " + found.debugger.name);
    Process process = debug_command_process(found.debugger);
    process.environment = trial->device->environment;
    start(process, [&found](const ProcessResult& result) {
      found.debug_command = judge_debug_command(found, result);
    });
  }

  const SurveyRequest& request_;
  Diagnosis diagnosis_;
  TemporaryFolder folder_;
  std::size_t tries_ = 0;
  ProcessPool pool_;
};

} // namespace

Diagnosis survey(const SurveyRequest& request) {
  return Surveyor(request).run();
}

} // namespace cldbg
