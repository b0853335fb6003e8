#pragma once

#include "runner/device/workload.hpp"

namespace cldbg {

// Makes each launch, and shows its outcome unless QUIET. Returns the worst failure, and throws
// Error for one that ends the run.
std::optional<Failure> run_launches(const Workload& workload, const RunOptions& options,
                                    StagedJournal& journal, bool quiet);

} // namespace cldbg
