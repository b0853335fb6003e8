#include "lib/harness/driver/job.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/plan/plan.hpp"
#include "lib/harness/results/sum.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

#include <algorithm>
#include <fmt/ranges.h>
#include <unordered_set>

namespace cldbg {
namespace {

constexpr std::size_t kept_output_bytes = 4096;

std::string search_path(const std::vector<fs::path>& files) {
  std::string list;
  for (const auto& file : files)
    list += (list.empty() ? "" : ":") + fs::absolute(file).string();
  return list;
}

// A job that was ended may have written half a line.
std::string_view whole_lines(std::string_view text) {
  return text.substr(0, text.rfind('\n') + 1);
}

void add_error(Job& job, const ProcessResult& process, const std::string& what) {
  Result& error = job.results.emplace_back(
      Result{Verdict::error, what, "", {{"stage", "job"}, {"cause", "it " + process.describe()}}});
  if (const auto said = trim(process.err); !said.empty() && process.status >= 0)
    error.details.emplace_back("output", printable(said));
}

void add_lost_checks(const Test& test, Job& job, const std::string& cause) {
  std::unordered_set<std::string> reported;
  for (const auto& result : job.results)
    reported.insert(result.name);
  for (const auto& name : test.planned_checks)
    if (!reported.contains(name))
      job.results.push_back({Verdict::unresolved, name, "", {{"stage", "job"}, {"cause", cause}}});
}

} // namespace

Test make_test(const fs::path& file, std::string name) {
  Test test{fs::absolute(file), std::move(name)};
  if (file.extension() == ".cl")
    for (auto& check : read_plan(file))
      if (check.kind != "require")
        test.planned_checks.push_back(std::move(check.name));
  return test;
}

Process prepare_job(const Test& test, const JobSettings& settings, const fs::path& folder) {
  fs::create_directories(folder);
  fs::remove(folder / "cldbg.sum");
  Process process{
      .words = {data_folder() / "testsuite/run-dejagnu", tools_folder(), fs::absolute(folder)},
      .environment = settings.environment,
      .timeout = settings.job_timeout,
      .capture_limit = kept_output_bytes};
  const auto set = [&](const std::string& variable, const std::string& value) {
    if (!value.empty())
      process.words.push_back(variable + "=" + value);
  };
  set("JOB", test.file);
  set("JOB_NAME", test.name);
  set(std::string(settings.debugger.kind->dejagnu_variable), settings.debugger.program);
  set("GDBFLAGS", shell_join(settings.debugger.flags));
  if (!settings.board.name.empty())
    process.words.push_back("--target_board=" + settings.board.name);
  set("BOARDS", settings.board.folder);
  set("GDBSERVER", settings.board.gdbserver);
  set("KNOWN_FAILURES", search_path(settings.known_failures));
  set("FIXED", fmt::format("{}", fmt::join(settings.fixed_causes, ",")));
  set("TUNING", settings.tuning ? "" : "0");
  set("TIMEOUT", settings.reply_timeout > 0 ? std::to_string(settings.reply_timeout) : "");
  set("REPEAT_COMMAND", settings.repeat_command);
  if (!settings.facts_cache.empty()) {
    fs::create_directories(settings.facts_cache);
    set("FACTS_CACHE", fs::absolute(settings.facts_cache));
  }
  if (!settings.kernel_cache.empty())
    process.environment.merge(kernel_cache_environment(settings.kernel_cache));
  return process;
}

JobOutcome collect_job(const Test& test, const fs::path& folder, const ProcessResult& process) {
  const fs::path sum = folder / "cldbg.sum";
  const std::string text = fs::exists(sum) ? read_bytes(sum, max_sum_bytes) : "";
  Summary summary = parse_sum(whole_lines(text), test.name);
  JobOutcome outcome{std::move(summary.pair.jobs.front()), summary.pair.versions,
                     summary.finished && process.status >= 0,
                     process.ending == ProcessResult::Ending::interrupted};
  Job& job = outcome.job;

  job.green = job.green && process.ok();
  if (!outcome.finished)
    add_error(job, process, "the job did not finish");
  else if (job.results.empty())
    add_error(job, process, "the job made no check");
  else if (!job.green && count(job).unexpected() == 0)
    add_error(job, process,
              summary.duplicate.empty() ? "the job failed outside its checks"
                                        : "two checks are named " + summary.duplicate);
  if (count(job)[Verdict::unsupported] < job.results.size())
    add_lost_checks(test, job,
                    outcome.finished ? "the job gave it no result"
                                     : "the job " + process.describe());

  job.green = job.green && count(job).unexpected() == 0;
  job.seconds = process.wall.count();
  std::error_code no_log;
  if (const auto bytes = fs::file_size(folder / "cldbg.log", no_log); !no_log)
    job.log = {folder / "cldbg.log", 0, bytes};
  return outcome;
}

} // namespace cldbg
