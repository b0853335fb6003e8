#include "lib/observe/check/passes.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::checks {
namespace {

// --timeout is for the kernel's loops, which the runner cuts off itself. Building gets this too.
constexpr Seconds time_for_building{60};

// Why not every launch ran to its end, or nothing.
std::string reason_for_no_end(const Report& report, const ProcessResult& result) {
  const Journal& journal = report.journal;
  if (!journal.finished) {
    const std::string message = last_line(result.err);
    return fmt::format("in the stage {}, the runner {}{}", journal.stage, result.describe(),
                       message.empty() ? "" : ": " + message);
  }
  if (journal.failure && journal.failure->stage != "result")
    return journal.failure->cause;
  return report.launch_count == 0 ? "no kernel was launched" : "";
}

} // namespace

std::optional<Failure> verdict_on(const Report& report, const std::optional<Failure>& own) {
  const std::size_t count = std::ranges::count_if(
      report.findings, [](const Finding& it) { return !is_warning(it.kind); });
  if (count > 0)
    return Failure{check_stage, fmt::format("{} finding{}", count, count == 1 ? "" : "s"), "",
                   exit_failed};
  if (own)
    return own;
  for (const auto& [kind, key, title] : all_kinds)
    if (const Gap* gap = report.gap_of(kind); gap && !gap->is_allowed && !is_warning(kind))
      return Failure{check_stage,
                     fmt::format("{}not checked: {}",
                                 report.is_complete ? title + std::string(" were ") : "",
                                 gap->reason),
                     "", exit_cannot_run};
  return std::nullopt;
}

Report run_checks(const Request& request) {
  const Allowances well_formed(request.run.launch.allowed);
  const TemporaryFolder folder;
  RunOptions run = request.run;
  run.journal = folder.path() / "journal";
  const bool has_timeout = request.timeout > Seconds(0);
  const Seconds patience = has_timeout ? request.timeout : usual_patience;
  const ProcessResult result =
      run_process({.words = runner_command(run, {"--check", folder.path(), "--patience",
                                                 fmt::format("{}", patience.count())}),
                   .environment = request.device,
                   .input = std::nullopt,
                   .timeout = has_timeout ? request.timeout + time_for_building : Seconds(0)});

  Report report = {.journal = read_journal(run.journal), .out = result.out};
  bool is_spoilt = false;
  for (fs::path file; fs::exists(file = folder.path() / std::to_string(report.launch_count));) {
    const auto launch = decoded<CheckedLaunch>(read_bytes(file, max_text_bytes));
    is_spoilt |= launch.results.is_spoilt;
    report.add(launch);
  }
  const std::string reason = reason_for_no_end(report, result);
  report.is_complete = reason.empty();
  if (!report.is_complete) {
    report.gaps.clear();
    report.add_gap_to_all(reason);
  }
  // Where the buffers' contents mean nothing, a wrong result does not count.
  std::optional<Failure>& failure = report.journal.failure;
  if (failure && (failure->stage == check_stage || (failure->stage == "result" && is_spoilt)))
    failure.reset();
  failure = verdict_on(report, failure);
  return report;
}

} // namespace cldbg::checks
