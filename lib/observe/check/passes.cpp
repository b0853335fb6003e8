#include "lib/observe/check/passes.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

#include <algorithm>
#include <cstdlib>
#include <fmt/core.h>

namespace cldbg::checks {
namespace {

// Some thousand messages. Each costs Oclgrind a millisecond, even past its own limit.
constexpr std::size_t max_log_bytes = std::size_t{2} << 20;
struct LogIsFull : std::exception {};

// Without the first, a file's name lacks the folders that it shares with the current one. Without
// the second, Oclgrind 21.10 builds no OpenCL C 3.0.
constexpr const char* added_build_options =
    "-fdebug-compilation-dir / -cl-ext=+__opencl_c_fp64,+__opencl_c_images,"
    "+__opencl_c_3d_image_writes,+__opencl_c_read_write_images";

// The user's environment overrides these. With more threads, the first work-item to be reported
// varies from run to run. The limits leave room for a launch that was sized for another device.
constexpr std::pair<const char*, int> usual_settings[] = {{"OCLGRIND_NUM_THREADS", 1},
                                                          {"OCLGRIND_MAX_WGSIZE", 8192},
                                                          {"OCLGRIND_LOCAL_MEM_SIZE", 4 << 20},
                                                          {"OCLGRIND_CONSTANT_MEM_SIZE", 4 << 20}};

struct Pass {
  Journal journal;
  std::string out;
  Log log;
  std::string gap; // Why not every launch ran to its end.
  bool may_blame_uninitialised = false;
};

Process runner_under_oclgrind(const Request& request, bool checks_uninitialised,
                              const fs::path& journal) {
  RunOptions run = request.run;
  run.journal = journal;
  run.quiet = request.is_quiet;
  const char* checks = checks_uninitialised ? all_checks : checks_but_uninitialised;
  Process runner = {.words = runner_command(run, {"--check", checks}),
                    .environment = DeviceChoice{.runtime = "oclgrind"}.environment(),
                    .unset = {"CLDBG_PLATFORM", "CLDBG_DEVICE", "CLDBG_DEVICE_TYPE", "OCLGRIND_LOG",
                              "OCLGRIND_QUICK", "OCLGRIND_INTERACTIVE"},
                    .input = std::nullopt,
                    .timeout = request.timeout};
  runner.environment.merge(Environment{{"OCLGRIND_DATA_RACES", "1"},
                                       {"OCLGRIND_UNINITIALIZED", checks_uninitialised ? "1" : "0"},
                                       {"OCLGRIND_MAX_ERRORS", std::to_string(max_log_bytes)},
                                       {"OCLGRIND_BUILD_OPTIONS", added_build_options}});
  for (const auto& [name, value] : usual_settings)
    if (!std::getenv(name))
      runner.environment[name] = std::to_string(value);
  return runner;
}

Pass run_pass(const Request& request, bool checks_uninitialised) {
  const TemporaryFolder folder;
  Pass pass;
  std::string err;
  Process runner = runner_under_oclgrind(request, checks_uninitialised, folder.path() / "journal");
  runner.on_out = [&](std::string_view text) { pass.out += text; };
  runner.on_err = [&](std::string_view text) {
    if ((err += text).size() > max_log_bytes)
      throw LogIsFull();
  };
  std::optional<ProcessResult> result;
  try {
    result = run_process(std::move(runner));
  } catch (const LogIsFull&) {
    pass.gap = "the run was ended after thousands of reports";
  }
  pass.journal = read_journal(folder.path() / "journal");
  pass.log = read_log(err);
  const std::optional<Failure>& failure = pass.journal.failure;
  pass.may_blame_uninitialised = !result || !result->timed_out();
  if (!pass.log.fatal_error.empty()) {
    pass.gap = "Oclgrind gave up: " + pass.log.fatal_error;
  } else if (result && !pass.journal.finished) {
    pass.gap = "Oclgrind " + result->describe();
  } else if (result) {
    pass.may_blame_uninitialised = failure && failure->stage == check_stage;
    if (failure && failure->stage != "result")
      pass.gap = failure->cause;
    else if (pass.log.launches.empty())
      pass.gap = "no kernel was launched";
  }
  return pass;
}

bool is_about_values(const Message& message) {
  return kind_of(message) == Kind::uninitialised;
}

// What the first pass has found before it broke off still holds.
void add_uninitialised(const Log& from, Log& to) {
  for (std::size_t at = 0; at < std::min(from.launches.size(), to.launches.size()); ++at)
    std::ranges::copy_if(from.launches[at].messages, std::back_inserter(to.launches[at].messages),
                         is_about_values);
}

// Takes such reports out of the log, and returns the reason.
std::string drop_misjudged_values(Log& log) {
  std::string builtin;
  for (LoggedLaunch& launch : log.launches) {
    if (!launch.layout.misjudged_builtin.empty())
      builtin = launch.layout.misjudged_builtin;
    if (!builtin.empty())
      std::erase_if(launch.messages, is_about_values);
  }
  return builtin.empty() ? "" : "Oclgrind cannot follow them through " + builtin;
}

// What fails only here may work on the user's device.
Failure with_oclgrind_named(Failure failure) {
  if (failure.stage == "result" || (failure.stage == "build" && failure.status == exit_failed))
    failure.cause += " under Oclgrind";
  return failure;
}

std::optional<Failure> verdict_on(const Report& report, const Request& request) {
  const std::optional<Failure>& own = report.journal.failure;
  if (const std::size_t count = report.findings.size(); count > 0)
    return Failure{check_stage, fmt::format("{} finding{}", count, count == 1 ? "" : "s"), "",
                   exit_failed};
  const bool is_complete = !report.gaps.contains(Kind::invalid_access);
  if (own && (is_complete || own->stage != "result"))
    return with_oclgrind_named(*own);
  if (!is_complete)
    return Failure{check_stage, "not checked: " + report.gaps.begin()->second, "", exit_cannot_run};
  if (!report.gaps.empty() && request.checks_uninitialised)
    return Failure{check_stage,
                   "uninitialised values were not checked; --no-uninitialised does without", "",
                   exit_cannot_run};
  return std::nullopt;
}

} // namespace

Report run_checks(const Request& request) {
  Pass pass = run_pass(request, request.checks_uninitialised);
  std::string values_gap = request.checks_uninitialised ? pass.gap : "--no-uninitialised was given";
  if (request.checks_uninitialised && pass.may_blame_uninitialised) {
    const Log first = std::move(pass.log);
    pass = run_pass(request, false);
    add_uninitialised(first, pass.log);
  }
  if (const std::string reason = drop_misjudged_values(pass.log); !reason.empty())
    values_gap = reason;
  Findings findings = findings_in(pass.log);
  if (findings.has_doubtful_values && values_gap.empty())
    values_gap = "groups with another finding are left out";

  Report report = {std::move(pass.journal), std::move(pass.out), std::move(findings.list),
                   pass.log.launches.size()};
  if (!values_gap.empty())
    report.gaps[Kind::uninitialised] = values_gap;
  if (!pass.gap.empty())
    for (const Kind kind : all_kinds)
      report.gaps[kind] = pass.gap;
  report.journal.failure = verdict_on(report, request);
  return report;
}

} // namespace cldbg::checks
