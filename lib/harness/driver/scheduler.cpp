#include "lib/harness/driver/scheduler.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/driver/progress.hpp"
#include "lib/harness/results/merge.hpp"
#include "lib/harness/results/transcript.hpp"

#include <algorithm>
#include <ctime>
#include <fmt/core.h>
#include <list>
#include <utility>

namespace cldbg {
namespace {

using Clock = std::chrono::steady_clock;

// One test with one pair, through all its rounds.
struct Task {
  std::size_t pair;
  const Test* test;
  double expected_seconds;
  std::vector<Job> rounds;
};

// A test's first job on a runtime runs before its others. PoCL rewrites a kernel's object in its
// cache when two processes build it at once, and a debugger may then read half of each.
enum class Kernels { unbuilt, building, built };

std::string current_time() {
  const std::time_t now = std::time(nullptr);
  char text[32];
  return {text, std::strftime(text, sizeof text, "%FT%TZ", std::gmtime(&now))};
}

// Until a test has been timed, its size has to stand for its length.
double guess_seconds(const Test& test) {
  std::error_code unknown;
  const auto bytes = fs::file_size(test.file, unknown);
  return (test.file.extension() == ".exp" ? 2 : 1) +
         (unknown ? 0 : static_cast<double>(bytes) * 1e-5);
}

bool is_disk_full(const fs::path& folder) {
  constexpr std::uintmax_t least_bytes = 64 << 10;
  std::error_code unknown;
  const auto space = fs::space(folder, unknown);
  return !unknown && space.capacity > 0 && space.available < least_bytes;
}

class Scheduler {
public:
  Scheduler(const Schedule& schedule, const ResultFolder& folder)
      : schedule_(schedule), folder_(folder), run_{.started = current_time(),
                                                   .partial = schedule.focus.description(),
                                                   .causes = schedule.causes} {
    for (const auto& setup : schedule.pairs)
      run_.pairs.emplace_back(setup.pair).shards = {schedule.shard};
    plan_tasks(folder.clear());
  }

  Run run() && {
    try {
      run_tasks();
      if (schedule_.conclude)
        schedule_.conclude(run_);
    } catch (const std::exception& failure) {
      note_stop(failure.what());
    }
    save();
    return std::move(run_);
  }

private:
  // The longest first, so that no core is left alone with a long job at the end.
  void plan_tasks(const Run& earlier) {
    std::map<std::string, double> timings;
    for (const auto& pair : earlier.pairs)
      for (const auto& job : pair.jobs)
        timings[job.name] = job.seconds;
    for (std::size_t pair = 0; pair < schedule_.pairs.size(); ++pair)
      for (const auto& test : schedule_.tests)
        if (const auto timed = timings.find(test.name); can_run(schedule_.pairs[pair], test))
          tasks_.push_back(
              {pair, &test, timed != timings.end() ? timed->second : guess_seconds(test)});
    std::ranges::stable_sort(tasks_, std::greater(), &Task::expected_seconds);
  }

  void run_tasks() {
    save_checkpoint();
    Progress progress(tasks_.size(), schedule_.verbose, !schedule_.shows_progress);
    ProcessPool pool(schedule_.parallel_jobs);
    pool.on_tick = [&] {
      progress.redraw();
      if (saved_tasks_ < finished_tasks_ && Clock::now() > next_checkpoint_)
        save_checkpoint();
    };
    std::list<std::pair<Task*, std::size_t>> waiting;
    for (auto& task : tasks_)
      for (std::size_t round = 0; round < schedule_.rounds; ++round)
        waiting.emplace_back(&task, round);
    while (!waiting.empty()) {
      pool.wait_for_slot();
      const auto next = std::ranges::find_if(
          waiting, [&](const auto& job) { return kernels_of(*job.first) != Kernels::building; });
      if (next == waiting.end()) {
        pool.wait();
        continue;
      }
      start_round(*next->first, next->second, pool, progress);
      waiting.erase(next);
    }
    pool.wait();
  }

  Kernels& kernels_of(const Task& task) {
    return kernels_[{task.test, schedule_.pairs[task.pair].settings.device()}];
  }

  void start_round(Task& task, std::size_t round, ProcessPool& pool, Progress& progress) {
    if (round == 0)
      progress.started(title(task));
    if (kernels_of(task) == Kernels::unbuilt)
      kernels_of(task) = Kernels::building;
    schedule_.start_job(*task.test, settings(task, round), job_folder(task, round), pool,
                        [this, &task, &progress](JobOutcome outcome) {
                          kernels_of(task) = Kernels::built;
                          if (!outcome.is_interrupted)
                            finish_round(task, std::move(outcome), progress);
                          // Half a round would make its checks look flaky.
                          else if (schedule_.rounds == 1)
                            add_round(task, std::move(outcome));
                        });
  }

  std::string title(const Task& task) const {
    return task.test->name + (run_.pairs.size() > 1 ? " on " + run_.pairs[task.pair].name : "");
  }

  fs::path job_folder(const Task& task, std::size_t round) const {
    const fs::path place =
        folder_.work() / run_.pairs[task.pair].name / fs::path(task.test->name).relative_path();
    return schedule_.rounds > 1 ? place / std::to_string(round + 1) : place;
  }

  JobSettings settings(const Task& task, std::size_t round) const {
    const PairSetup& setup = schedule_.pairs[task.pair];
    JobSettings chosen = setup.settings;
    chosen.repeat_command = repeat_command(setup, *task.test);
    chosen.facts_cache = scratch_.path() / fmt::format("facts-{}", task.pair);
    if (chosen.kernel_cache.empty())
      chosen.kernel_cache = scratch_.path() / fmt::format("kernels-{}-{}", task.pair, round);
    return chosen;
  }

  void add_round(Task& task, JobOutcome outcome) {
    run_.pairs[task.pair].versions.fill_from(outcome.versions);
    schedule_.focus.narrow(outcome.job);
    task.rounds.push_back(std::move(outcome.job));
  }

  void finish_round(Task& task, JobOutcome outcome, Progress& progress) {
    if (!outcome.job.green && is_disk_full(folder_.path()))
      throw Error("the disk is full"); // What this job says is not to be trusted.
    add_round(task, std::move(outcome));
    if (task.rounds.size() < schedule_.rounds)
      return;
    const Job& job = record(task);
    ++finished_tasks_;
    progress.finished(title(task), job, job.green ? "" : job.log.file.parent_path());
  }

  const Job& record(Task& task) {
    Job job = merge_rounds(std::exchange(task.rounds, {}));
    job.file = task.test->file;
    if (job.capability == "other")
      job.capability = printable(task.test->file.parent_path().filename().string());
    // A report is read elsewhere, and the command may hold relative paths.
    job.repeat = printable(fmt::format("cd {} && {}", shell_quote(fs::current_path().string()),
                                       repeat_command(schedule_.pairs[task.pair], *task.test)));
    add_stop_sources(job.log);
    if (job.green)
      disposable_.push_back(job_folder(task, 0));
    auto& jobs = run_.pairs[task.pair].jobs;
    return *jobs.insert(std::ranges::upper_bound(jobs, job.name, {}, &Job::name), std::move(job));
  }

  std::string count_unfinished(std::string_view why) const {
    return fmt::format("{}: {} of {} jobs finished", printable(why), finished_tasks_,
                       tasks_.size());
  }

  void note_stop(std::string_view why) {
    run_.stopped = {count_unfinished(why)};
    for (auto& task : tasks_)
      if (!task.rounds.empty())
        record(task);
  }

  // If cldbg is killed, the folder holds the last of these. They take 2% of the time at most.
  void save_checkpoint() {
    const auto start = Clock::now();
    run_.stopped = {count_unfinished("still running, or killed")};
    folder_.save_verdicts(run_);
    run_.stopped.clear();
    saved_tasks_ = finished_tasks_;
    next_checkpoint_ = Clock::now() + 50 * (Clock::now() - start);
  }

  void save() {
    run_.seconds = Seconds(Clock::now() - start_).count();
    try {
      folder_.save(run_);
      remove_green_folders();
    } catch (const std::exception& failure) {
      run_.stopped.push_back(printable(failure.what()));
      save_verdicts_alone();
    }
  }

  // Gives up the jobs' files to make room for what matters most.
  void save_verdicts_alone() {
    std::error_code ignored;
    fs::remove_all(folder_.work(), ignored);
    for (auto& pair : run_.pairs)
      for (auto& job : pair.jobs)
        job.log = {};
    try {
      folder_.save_verdicts(run_);
    } catch (const std::exception& failure) {
      run_.stopped.push_back(printable(failure.what()));
    }
  }

  void remove_green_folders() const {
    std::error_code not_empty;
    for (fs::path place : disposable_) {
      place = schedule_.rounds > 1 ? place.parent_path() : place;
      fs::remove_all(place, not_empty);
      while (place != folder_.work() && fs::remove(place = place.parent_path(), not_empty)) {
      }
    }
  }

  const Schedule& schedule_;
  const ResultFolder& folder_;
  InterruptGuard guard_; // Also while saving.
  TemporaryFolder scratch_;
  Clock::time_point start_ = Clock::now();
  Run run_;
  std::vector<Task> tasks_;
  std::map<std::pair<const Test*, JobSettings::Device>, Kernels> kernels_;
  std::vector<fs::path> disposable_;
  std::size_t finished_tasks_ = 0;
  std::size_t saved_tasks_ = 0;
  Clock::time_point next_checkpoint_;
};

} // namespace

void start_test(const Test& test, const JobSettings& settings, const fs::path& folder,
                ProcessPool& pool, const OnOutcome& on_outcome) {
  pool.start(prepare_job(test, settings, folder),
             [&test, folder, on_outcome](const ProcessResult& process) {
               on_outcome(collect_job(test, folder, process));
             });
}

bool can_run(const PairSetup& setup, const Test& test) {
  return setup.settings.debugger.kind->runs_scripts || test.file.extension() != ".exp";
}

Run run_schedule(const Schedule& schedule, const ResultFolder& folder) {
  return Scheduler(schedule, folder).run();
}

} // namespace cldbg
