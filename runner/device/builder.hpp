#pragma once

#include "runner/device/workload.hpp"

namespace cldbg {

// What "cldbg dump" asks of the runner.
struct BuildRequest {
  std::string folder;
  bool debug_info = false; // Even though it is optimised.
  bool no_launch = false;  // Get the launches' code without running it.
};

// Builds or loads the program, and leaves in the folder what "cldbg dump" needs: program.bin,
// build.log, facts.json and source.json. Throws Error.
void save_build(const Workload& workload, const RunOptions& options, StagedJournal& journal,
                const BuildRequest& request);

} // namespace cldbg
