#pragma once

#include "lib/base/process/pool.hpp"
#include "lib/harness/driver/focus.hpp"
#include "lib/harness/driver/matrix.hpp"
#include "lib/harness/results/folder.hpp"

namespace cldbg {

// Starts the children of one job in POOL, with their files in FOLDER, and has the last of them hand
// over the outcome.
using OnOutcome = std::function<void(JobOutcome)>;
using StartJob = std::function<void(const Test& test, const JobSettings& settings,
                                    const std::filesystem::path& folder, ProcessPool& pool,
                                    const OnOutcome& on_outcome)>;

// The job of a kernel with directives, or of a script.
void start_test(const Test& test, const JobSettings& settings, const std::filesystem::path& folder,
                ProcessPool& pool, const OnOutcome& on_outcome);

struct Schedule {
  std::vector<Test> tests;
  std::vector<PairSetup> pairs;
  Shard shard;
  std::size_t parallel_jobs = 1;
  std::size_t rounds = 1;
  bool verbose = false;
  Focus focus;
  std::vector<CauseNote> causes; // For Run::causes.
  StartJob start_job = start_test;
  bool shows_progress = true;
  // Called once every job has finished, before the run is saved. It may be empty.
  std::function<void(Run&)> conclude;
};

// Whether the pair's debugger can run the test. Scripts speak GDB's language.
bool can_run(const PairSetup& setup, const Test& test);

// Runs every test with every pair, shows progress, and fills FOLDER. Whatever ends it early, the
// run that is returned and saved holds the finished jobs, and says why it stopped.
Run run_schedule(const Schedule& schedule, const ResultFolder& folder);

} // namespace cldbg
