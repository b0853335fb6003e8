#include "runner/cli/program_check.hpp"

#include "lib/base/support/error.hpp"
#include "lib/observe/layer/saved_capture.hpp"
#include "lib/opencl/toolchains/toolchains.hpp"
#include "runner/cli/capture.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

void add_tallies(const fs::path& folder, checks::Report& report) {
  for (const fs::path& process : sorted_entries(folder / "launches"))
    if (const std::string bytes = read_bytes(process / tally_file, max_text_bytes); !bytes.empty())
      report.add(checks::decoded<checks::Tally>(bytes));
}

// A capture's log has the mistakes that the program made while it was captured.
void add_logged_mistakes(const CaptureLog& log, const checks::Allowances& allowed,
                         checks::Report& report) {
  for (const auto& [entry, key, description] : log.entries()) {
    if (entry != "mistake")
      continue;
    // The other entries say that the layer could not follow the program's waits.
    const auto* known = std::ranges::find(checks::all_kinds, key, &checks::KindNames::key);
    if (known == std::end(checks::all_kinds))
      report.add(checks::Gap{checks::Kind::missing_wait, description});
    else if (!allowed.allows_mistake(known->kind, description))
      report.add(checks::LaunchFinding{
          {.kind = known->kind, .description = description, .object = description}});
  }
}

// Returns why some launch was not checked, or nothing.
std::string read_check_log(const CaptureLog& log, checks::Report& report) {
  const std::vector<CaptureLog::Entry> entries = log.entries();
  std::string reason;
  for (const auto& [kind, subject, detail] : entries) {
    if (kind == "device" && std::ranges::count(report.devices, detail) == 0)
      report.devices.push_back(detail);
    if (kind != "missed" || std::ranges::count(entries, CaptureLog::Entry{"failed", subject}) == 0)
      continue;
    fmt::print(stderr, "cldbg: not checked: {}: {}\n", subject, detail);
    if (reason.empty())
      reason = subject + ": " + detail;
  }
  return reason;
}

} // namespace

checks::Report check_program(const Words& program, const Process& guest,
                             const CaptureSettings& settings, const DeviceChoice& choice,
                             const std::string& capture) {
  const checks::Allowances allowed(settings.allowed);
  const CaptureLog log(settings.folder);
  log.create();
  const ProcessResult result = run_process(guest);
  checks::Report report = {
      .out = result.out, .program = program, .programs_status = result.shell_status()};
  report.is_of_capture = !capture.empty();
  add_tallies(settings.folder, report);
  if (report.is_of_capture)
    add_logged_mistakes(CaptureLog(capture), allowed, report);

  std::string reason = read_check_log(log, report);
  if (reason.empty() && report.is_of_capture && lacks_launches(capture))
    reason = "some launches were not captured";
  const std::string ending = program[0] + " " + result.describe();
  const bool has_loaded = std::ranges::count(log.entries(), "loaded", &CaptureLog::Entry::kind) > 0;
  if (!has_loaded)
    report_omissions(log, choice);
  if (result.signal != 0)
    reason = ending;
  else if (reason.empty() && report.launch_count == 0)
    reason = settings.kernels.empty() ? "no kernel was launched"
                                      : settings.kernels[0] + " was never launched";
  report.is_complete = reason.empty();
  if (!report.is_complete)
    report.add_gap_to_all(reason);
  for (const auto& [kind, key, title] : checks::all_kinds)
    if (is_hosts(kind) && allowed.allows_all(kind))
      report.add(checks::Gap{kind, "they are allowed", true});
    else if (is_hosts(kind) && (!has_loaded || result.signal != 0))
      report.add(checks::Gap{kind, reason});

  std::optional<Failure> own;
  if (!result.ok())
    own = {"launch", ending, "", exit_cannot_run};
  report.journal.failure = verdict_on(report, own);
  return report;
}

} // namespace cldbg
