#pragma once

#include "lib/harness/results/run.hpp"

namespace cldbg {

// Adds a shard, or other pairs, to WHOLE. Throws Error if a job is already there for the same
// debugger and runtime; the message starts with SOURCE.
void merge_run(Run& whole, Run part, const std::string& source);

// One job from several rounds of it. A check whose verdict varied fails, with a "flaky" detail
// that counts the verdicts. The log is that of the first red round.
Job merge_rounds(std::vector<Job> rounds);

// NAME, or NAME~2 and so on, whichever no pair has.
std::string unused_pair_name(const std::vector<Pair>& pairs, const std::string& name);

} // namespace cldbg
