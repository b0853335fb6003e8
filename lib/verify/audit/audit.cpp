#include "lib/verify/audit/audit.hpp"

#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/driver/board.hpp"
#include "lib/harness/driver/selection.hpp"
#include "lib/harness/results/causes.hpp"
#include "lib/harness/results/sum.hpp"
#include "lib/host/cldbg_host.h"
#include "lib/observe/check/faults.hpp"
#include "lib/observe/recording/file.hpp"
#include "lib/observe/recording/request.hpp"
#include "lib/opencl/dump/saved_program.hpp"
#include "lib/opencl/launch/groups.hpp"
#include "lib/opencl/launch/kernel_file.hpp"
#include "lib/opencl/launch/run_options.hpp"
#include "lib/opencl/toolchains/toolchains.hpp"
#include "lib/verify/audit/floors.hpp"
#include "lib/verify/audit/kernel_audit.hpp"

#include <algorithm>
#include <csignal>
#include <fmt/core.h>
#include <set>

namespace cldbg::audit {
namespace {

constexpr std::uint64_t recording_size_limit = 64 << 20;

fs::path ordinary_folder() {
  return fs::canonical(data_folder() / "kernels/ordinary");
}

// The first launch of one kernel of a file.
struct AuditedLaunch {
  std::size_t number = 0; // Among the file's launches, from 1.
  Launch launch;          // With the command line laid over it.
};

std::vector<AuditedLaunch> audited_launches(const KernelFile& file, const Launch& command_line) {
  std::vector<AuditedLaunch> chosen;
  std::set<std::string> kernels;
  std::size_t number = 0;
  for (Launch& launch : launches_to_run(file, command_line)) {
    ++number;
    if (!launch.only_builds && !launch.build_must_fail && kernels.insert(launch.kernel).second)
      chosen.push_back({number, std::move(launch)});
  }
  return chosen;
}

bool has_launch(const fs::path& path) {
  if (path.extension() != ".cl")
    return false;
  const KernelFile file = read_kernel_file(path);
  return !file.launches.empty() && !audited_launches(file, {}).empty();
}

// The journal has more words after the kernel's name once the recorder is in it. SIGKILL comes from
// outside, as when memory runs out.
bool is_crash_of_plain_kernel(const ProcessResult& process, const Journal& journal) {
  return !journal.failure && journal.stage == "launch" &&
         journal.kernel.find(' ') == std::string::npos &&
         process.ending == ProcessResult::Ending::signalled && process.signal != SIGKILL;
}

Result recording_failure(const ProcessResult& process, const Journal& journal) {
  if (journal.failure && journal.failure->cause.starts_with(skipped_cause))
    return {Verdict::unsupported, printable(journal.failure->cause)};
  Result result =
      journal.failure
          ? stage_failure(journal.failure->stage, journal.failure->cause)
          : stage_failure(journal.stage, "while it recorded, the runner " + process.describe());
  const std::string output = journal.failure ? journal.failure->details : process.err;
  if (!trim(output).empty())
    result.details.emplace_back("seen", printable(trim(output)));
  if (is_crash_of_plain_kernel(process, journal))
    result.details.insert(result.details.end(),
                          {{"finding", std::string(crash_finding)}, {"shown", process.describe()}});
  return result;
}

class Auditor {
public:
  explicit Auditor(const Settings& settings) : settings_(settings), signatures_(settings.failures) {
    if (!settings.baseline.empty() && settings.pairs.size() > 1)
      throw Error("--baseline holds one debugger on one runtime; give each pair a run of its own");
    if (!settings.baseline.empty())
      baseline_.emplace(settings.baseline, settings.updates_baseline, settings.optimised);
    for (const std::string& note : signatures_.unusable_lines())
      if (!settings.quiet)
        fmt::print(stderr, "{}\n", printable(note));
  }

  std::vector<Test> choose_tests() {
    const std::vector<std::string> own = {ordinary_folder()};
    std::vector<std::string> command = launch_words(settings_.launch);
    command.insert(command.begin(), "audit");
    if (settings_.optimised)
      command.emplace_back("--optimised");
    if (baseline_ && !settings_.updates_baseline)
      command.insert(command.end(), {"--baseline", settings_.baseline});
    std::vector<Test> tests;
    for (const auto& [name, file] : find_files(settings_.paths.empty() ? own : settings_.paths,
                                               has_launch, "no .cl file with a launch")) {
      if (is_binary_file(file))
        throw Error(file.string() + ": an audit needs a kernel's source, and this is a binary");
      const auto launches = audited_launches(read_kernel_file(file), settings_.launch);
      if (launches.empty())
        throw Error(file.string() + ": none of its tests launches a kernel");
      for (const PairSetup& pair : settings_.pairs)
        if (const JobSettings& place = pair.settings; !stated_.contains({file, place.device()}))
          stated_[{file, place.device()}] = with_groups_of_run(
              {file, settings_.launch}, launches_to_run(read_kernel_file(file), settings_.launch),
              place.environment, std::bind_front(runner_on, place.board));
      for (const AuditedLaunch& one : launches) {
        const std::string kernel = one.launch.kernel.empty() ? default_kernel : one.launch.kernel;
        tests.push_back(
            {file,
             printable(launches.size() > 1 ? fmt::format("{} ({})", name, kernel) : name),
             {},
             command});
        launches_[tests.back().name] = one;
      }
    }
    return tests;
  }

  // The debuggers of one runtime share a recording. The scheduler lets the first of them end before
  // it starts the others.
  void start_job(const Test& test, const JobSettings& settings, const fs::path& folder,
                 ProcessPool& pool, const OnOutcome& on_outcome) {
    const auto [entry, is_new] = recordings_.try_emplace({test.name, settings.device()});
    SharedRecording& shared = entry->second;
    const auto go_on = [=, this, &test, &shared, &pool] {
      if (shared.failure)
        return on_outcome({unrecorded_job(test, settings, *shared.failure, shared.kernel)});
      Recording recording = recording::read_recording(shared.file);
      std::make_shared<KernelAudit>(
          KernelAudit::Setup{test.name, inquiry_for(test, settings), settings_.optimised, settings,
                             folder, stages_, signatures_, baseline_, pool, on_outcome},
          std::move(recording))
          ->start();
    };
    if (is_new)
      record(test, settings, pool, shared, go_on);
    else
      go_on();
  }

  // A baseline is stricter than the floors, and says what its user accepts.
  void conclude(Run& run) const {
    for (Pair& pair : run.pairs) {
      if (baseline_) {
        say(baseline_->describe_changes(pair));
        say(settings_.updates_baseline ? baseline_->update(pair) : "");
      } else if (settings_.launch == Launch{}) {
        add_floors(pair);
      }
    }
  }

private:
  void say(const std::string& text) const {
    if (!settings_.quiet)
      std::fputs(text.c_str(), stdout);
  }

  // The baseline hears only of a crash, and so keeps the lines of a kernel that was skipped.
  Job unrecorded_job(const Test& test, const JobSettings& settings, const Result& failure,
                     const std::string& last_kernel) {
    Job job{test.name, std::string(audit_capability), {failure}};
    const std::string& named = launches_.at(test.name).launch.kernel;
    if (baseline_ && failure.detail("finding") == crash_finding)
      baseline_->judge(job, test.file, named.empty() ? last_kernel : named);
    job.green = job.results[0].verdict == Verdict::unsupported;
    if (!job.green)
      job.results[0].details.emplace_back("repeat", printable(settings.repeat_command));
    return job;
  }

  // Only if the pair has audited all the ordinary kernels to their ends.
  void add_floors(Pair& pair) const {
    Pair ordinary{.versions = pair.versions};
    const fs::path folder = ordinary_folder();
    std::ranges::copy_if(pair.jobs, std::back_inserter(ordinary.jobs), [&](const Job& job) {
      return job.file.parent_path() == folder &&
             std::ranges::none_of(job.results, &Result::is_breakage);
    });
    if (std::ssize(ordinary.jobs) !=
        std::ranges::count(sorted_entries(folder), ".cl",
                           [](auto& file) { return file.extension(); }))
      return;
    const auto setup = std::ranges::find_if(
        settings_.pairs, [&](const PairSetup& it) { return it.pair.name == pair.name; });
    Job job = check_floors(ordinary, settings_.optimised, setup->settings.board.programs);
    for (const Result& result : job.results)
      if (result.verdict == Verdict::fail)
        say(format_result(job, result));
    pair.jobs.insert(std::ranges::upper_bound(pair.jobs, job.name, {}, &Job::name), std::move(job));
  }

  struct SharedRecording {
    fs::path file;
    std::optional<Result> failure;
    std::string kernel; // That ran at the failure.
  };

  Launch with_build_option(const Test& test, const JobSettings& settings,
                           const std::string& option) const {
    Launch launch = stated_.at({test.file, settings.device()});
    launch.build.options = trim(launches_.at(test.name).launch.build.options + " " + option);
    return launch;
  }

  void record(const Test& test, const JobSettings& settings, ProcessPool& pool,
              SharedRecording& shared, const std::function<void()>& go_on) const {
    shared.file = scratch_.path() / std::to_string(recordings_.size());
    const fs::path journal = shared.file.string() + ".journal";
    // The debugger runs the kernel without checks, and so must the recorder.
    Launch launch = with_build_option(test, settings, settings_.optimised ? "" : "-cl-opt-disable");
    for (const checks::Kind kind : checks::fault_kinds)
      launch.allowed.emplace_back(checks::names_of(kind).key);
    Process process =
        recording::recording_process({.file = test.file,
                                      .launch = launch,
                                      .settings = {.output = shared.file,
                                                   .launch_number = launches_.at(test.name).number,
                                                   .size_limit = recording_size_limit},
                                      .journal = journal},
                                     settings.environment);
    process.environment.merge(kernel_cache_environment(settings.kernel_cache));
    process.timeout = settings.job_timeout;
    process = runner_on(settings.board, std::move(process));
    pool.start(std::move(process), [&shared, journal, go_on](const ProcessResult& result) {
      if (result.ending == ProcessResult::Ending::interrupted)
        return;
      if (!result.ok()) {
        const Journal notes = read_journal(journal);
        shared.failure = recording_failure(result, notes);
        shared.kernel = notes.kernel;
      }
      go_on();
    });
  }

  ask::Inquiry inquiry_for(const Test& test, const JobSettings& settings) const {
    const AuditedLaunch& audited = launches_.at(test.name);
    RunOptions options{.file = test.file,
                       .launch = settings_.optimised ? with_build_option(test, settings, "-g")
                                                     : stated_.at({test.file, settings.device()}),
                       .debug = !settings_.optimised,
                       .stop_before = audited.number};
    anchor_paths(options.launch, fs::current_path());
    return {options};
  }

  const Settings& settings_;
  Stages stages_;
  Signatures signatures_;
  std::optional<Baseline> baseline_;
  TemporaryFolder scratch_;
  std::map<std::string, AuditedLaunch> launches_; // By the name of the test.
  // The command line's launch with the size of the groups, for each file on each device.
  std::map<std::pair<fs::path, JobSettings::Device>, Launch> stated_;
  std::map<std::pair<std::string, JobSettings::Device>, SharedRecording> recordings_;
};

} // namespace

Run run_audit(const Settings& settings, const ResultFolder& folder) {
  Auditor auditor(settings);
  Schedule schedule{.tests = auditor.choose_tests(),
                    .pairs = settings.pairs,
                    .parallel_jobs = settings.parallel_jobs,
                    .rounds = settings.rounds,
                    .verbose = settings.verbose,
                    .causes = users_causes(settings.failures),
                    .start_job = std::bind_front(&Auditor::start_job, &auditor),
                    .shows_progress = !settings.quiet,
                    .conclude = std::bind_front(&Auditor::conclude, &auditor)};
  if (!settings.baseline.empty())
    schedule.causes.push_back(Baseline::cause());
  // So that the recorded groups run in the debugger's order. It changes the size that a runtime
  // chooses for them, so it comes after the tests have asked for that.
  cldbg_serialize_work_items();
  return run_schedule(schedule, folder);
}

} // namespace cldbg::audit
