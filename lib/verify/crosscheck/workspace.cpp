#include "lib/verify/crosscheck/workspace.hpp"

#include "lib/opencl/toolchains/runtimes.hpp"

namespace cldbg::crosscheck {

fs::path Workspace::fresh_folder(const std::string& name) const {
  const fs::path folder = scratch_.path() / name;
  fs::remove_all(folder);
  fs::create_directories(folder);
  return folder;
}

Process Workspace::runner(const Environment& device, const RunOptions& run) const {
  Process process{.words = runner_command(run), .environment = device, .timeout = Seconds{900}};
  process.environment.merge(kernel_cache_environment(kernel_cache()));
  return process;
}

std::vector<ProcessResult> Workspace::run_all(std::vector<Process> processes, Seconds& spent) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<ProcessResult> results(processes.size());
  for (std::size_t at = 0; at < processes.size(); ++at)
    pool_.start(std::move(processes[at]),
                [&results, at](ProcessResult result) { results[at] = std::move(result); });
  pool_.wait();
  spent += std::chrono::steady_clock::now() - start;
  return results;
}

} // namespace cldbg::crosscheck
