#pragma once

#include "lib/base/process/pool.hpp"
#include "lib/base/support/files.hpp"
#include "lib/opencl/launch/run_options.hpp"

namespace cldbg::crosscheck {

// What the children of one run share: a scratch folder, a kernel cache and the cores.
class Workspace {
public:
  explicit Workspace(std::size_t jobs) : pool_(jobs) {}

  // An empty folder of that name.
  fs::path fresh_folder(const std::string& name) const;
  fs::path kernel_cache() const { return scratch_.path() / "kernel-cache"; }
  // Each debugger has facts of its own, such as its version.
  fs::path new_facts_cache() { return scratch_.path() / ("facts-" + std::to_string(++debuggers_)); }

  // The general runner, with the kernel cache of this run.
  Process runner(const Environment& device, const RunOptions& run) const;

  // Runs the processes side by side, and adds the time that it took to SPENT.
  std::vector<ProcessResult> run_all(std::vector<Process> processes, Seconds& spent);

  // ACTION is called a few times a second while children run.
  void on_tick(std::function<void()> action) { pool_.on_tick = std::move(action); }

  Seconds kernel_time{0};   // Building kernels, and running them with no debugger.
  Seconds debugger_time{0}; // Jobs under the debugger.

private:
  int debuggers_ = 0;
  TemporaryFolder scratch_; // Before the pool, so that it outlives the children.
  ProcessPool pool_;
};

} // namespace cldbg::crosscheck
