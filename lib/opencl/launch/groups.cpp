#include "lib/opencl/launch/groups.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/opencl/launch/outcome.hpp"

#include <algorithm>
#include <cassert>

namespace cldbg {

Launch with_groups_of_run(const RunOptions& run, const std::vector<Launch>& launches,
                          const Environment& device, const std::function<Process(Process)>& place) {
  assert(!launches.empty());
  Launch stated = run.launch;
  if (std::ranges::none_of(launches, [](const Launch& it) { return it.local.empty(); }))
    return stated;
  const TemporaryFolder folder;
  const RunOptions question = {.file = run.file,
                               .launch = run.launch,
                               .debug = run.debug,
                               .journal = folder.path() / "journal",
                               .only_groups = true};
  run_process(
      place({.words = runner_command(question), .environment = device, .timeout = Seconds(900)}));
  const Journal journal = read_journal(question.journal);
  if (!journal.finished && journal.stage == "launch")
    throw Error("the runtime failed while it was asked for the size of its groups; give --local");
  std::vector<Sizes> sizes = group_sizes_in(journal);
  for (std::size_t at = sizes.size(); at < launches.size(); ++at)
    sizes.push_back(launches[at].local);
  const bool are_alike = std::ranges::count(sizes, sizes[0]) == std::ssize(sizes);
  stated.local = are_alike ? sizes[0] : Sizes();
  stated.local_of_each = are_alike ? std::vector<Sizes>() : sizes;
  return stated;
}

} // namespace cldbg
