#include "lib/verify/audit/kernel_audit.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/results/sum.hpp"
#include "lib/harness/results/transcript.hpp"
#include "lib/verify/audit/addresses.hpp"
#include "lib/verify/audit/matching.hpp"
#include "lib/verify/audit/place_checks.hpp"
#include "lib/verify/audit/variable_checks.hpp"
#include "lib/verify/audit/verdicts.hpp"

#include <algorithm>

namespace cldbg::audit {
namespace {

bool is_compared_variable(const Result& result) {
  return !result.detail("variable").empty() && result.verdict != Verdict::unsupported;
}

// The report shows each function whole, as it was when it was recorded.
std::string source_of_functions(const recording::Program& program) {
  std::string log;
  for (const recording::Function& function : program.functions) {
    const recording::File& file = program.files[function.place.file];
    log += format_source_lines(file.name, normalize_text(file.text), function.place.line,
                               function.last_line);
  }
  return log;
}

} // namespace

Result stage_failure(const std::string& stage, const std::string& cause) {
  return {Verdict::fail, "stage " + stage, "", {{"stage", stage}, {"cause", printable(cause)}}};
}

KernelAudit::KernelAudit(Setup setup, Recording recording)
    : setup_(std::move(setup)), recording_(std::move(recording)), lines_(find_lines(recording_)) {}

void KernelAudit::start() {
  // OpenCL C has no recursion, so no backtrace is deeper than this.
  setup_.inquiry.max_frames = recording_.program.functions.size();
  setup_.inquiry.watches_one_group = true;
  setup_.settings.environment.merge(bitcode_environment());
  ask_debugger(make_stops(recording_, lines_), "comparison", &KernelAudit::compare);
}

void KernelAudit::ask_debugger(std::vector<ask::Stop> stops, const char* folder, Step next) {
  ask::Inquiry& inquiry = setup_.inquiry;
  inquiry.stops = std::move(stops);
  inquiry.runs_to_end = std::ranges::any_of(inquiry.stops, &ask::Stop::counts_all_hits);
  const fs::path place = setup_.folder / folder;
  setup_.pool.start(ask::prepare_inquiry(inquiry, setup_.settings, place),
                    [self = shared_from_this(), place, next](const ProcessResult& process) {
                      self->time_ += process.wall;
                      if (process.ending != ProcessResult::Ending::interrupted)
                        (*self.*next)(ask::collect_replies(self->setup_.inquiry, place, process));
                    });
}

void KernelAudit::compare(ask::Replies replies) {
  replies_ = std::move(replies);
  failure_ = replies_.failure;
  if (replies_.visits.empty()) {
    failure_ = failure_.value_or(
        stage_failure("breakpoint", "the debugger stopped on no line of " + recording_.kernel));
    return finish();
  }
  try {
    if (replies_.code.file.empty())
      throw Error("the debugger does not say where it is");
    object_.emplace(replies_.code.file, replies_.code.function, replies_.code.address);
    accounts_.emplace(Accounts{recording_, lines_, replies_, *object_, setup_.is_optimised});
    accounts_->addresses = find_addresses(*accounts_);
    const std::vector<MatchedLine> matches = match_visits(*accounts_);
    checks_ = check_variables(*accounts_, matches);
    std::ranges::move(check_stops(*accounts_, matches), std::back_inserter(checks_));
    std::ranges::move(check_backtraces(*accounts_), std::back_inserter(checks_));
    search_.emplace(*accounts_, checks_);
  } catch (const Error& error) {
    failure_ = stage_failure("evidence", std::string("the kernel's object file: ") + error.what());
    accounts_.reset();
    return finish();
  }
  if (search_->stops().empty())
    return finish();
  // A value that is part of an address then differs from the first run's.
  std::vector<std::string>& flags = setup_.settings.debugger.flags;
  flags.insert(flags.end(), {"-iex", "set disable-randomization off"});
  ask_debugger(search_->stops(), "evidence", &KernelAudit::settle);
}

void KernelAudit::settle(ask::Replies replies) {
  search_->settle(replies);
  if (!failure_)
    failure_ = std::move(replies.failure);
  finish();
}

void KernelAudit::finish() {
  Job job{setup_.name, std::string(audit_capability)};
  std::vector<std::string> transcripts;
  if (accounts_)
    transcripts = add_verdicts(*accounts_, std::move(checks_), setup_.stages, setup_.signatures,
                               {setup_.settings.debugger.program, setup_.settings.fixed_causes,
                                setup_.settings.board.programs},
                               job);
  if (!failure_ && std::ranges::none_of(job.results, is_compared_variable))
    failure_ = stage_failure("comparison", "no variable could be compared");
  job.results.push_back(failure_ ? *failure_ : check_any_right(job));
  if (setup_.baseline)
    setup_.baseline->judge(job, setup_.inquiry.run.file, recording_.kernel);

  std::string log = accounts_ ? "" : read_log(replies_.log);
  for (std::size_t at = 0; at < job.results.size(); ++at) {
    Result& result = job.results[at];
    if (result.verdict == Verdict::fail && result.detail("repeat").empty())
      result.details.emplace_back("repeat", printable(setup_.settings.repeat_command));
    log += at < transcripts.size()
               ? transcripts[at] + format_result(job, {result.verdict, result.name, result.cause})
               : "cldbg: stop none\n" + format_result(job, result);
  }
  if (accounts_)
    log += source_of_functions(recording_.program);
  job.green = count(job)[Standing::failed] == 0;
  job.seconds = time_.count();
  job.log = {setup_.folder / "cldbg.log", 0, log.size()};
  write_file(job.log.file, log);
  setup_.on_outcome({std::move(job), replies_.versions, true});
}

} // namespace cldbg::audit
