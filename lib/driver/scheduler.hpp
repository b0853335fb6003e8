#pragma once

#include "lib/driver/focus.hpp"
#include "lib/driver/matrix.hpp"
#include "lib/results/folder.hpp"

namespace cldbg {

struct Schedule {
  std::vector<Test> tests;
  std::vector<PairSetup> pairs;
  Shard shard;
  std::size_t parallel_jobs = 1;
  std::size_t rounds = 1;
  bool verbose = false;
  Focus focus;
  std::vector<CauseNote> causes; // For Run::causes.
};

// Whether the pair's debugger can run the test. Scripts speak GDB's language.
bool can_run(const PairSetup& setup, const Test& test);

// Runs every test with every pair, shows progress, and fills FOLDER. Whatever ends it early, the
// run that is returned and saved holds the finished jobs, and says why it stopped.
Run run_schedule(const Schedule& schedule, const ResultFolder& folder);

} // namespace cldbg
