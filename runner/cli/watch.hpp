// Watching over cldbg-runner, which may crash or hang with its runtime.
#pragma once

#include "lib/base/process/process.hpp"
#include "lib/opencl/launch/outcome.hpp"

namespace cldbg {

void add_timeout_option(OptionParser& parser, Seconds& timeout);

struct WatchedRun {
  int status;                     // For the command.
  std::optional<Journal> journal; // None if the reader of the output went away.
  std::string out;
};

// Runs the runner, whose command line names JOURNAL_FILE. If it ends before it can say why, this
// says so.
WatchedRun watch_runner(Process runner, const std::filesystem::path& journal_file);

} // namespace cldbg
