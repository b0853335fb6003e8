#include "runner/cli/watch.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/support/error.hpp"
#include "lib/opencl/launch/numbers.hpp"

#include <algorithm>
#include <csignal>

namespace cldbg {
namespace {

// Why a runner ended before it could say so itself.
Failure abrupt_end(const Journal& journal, const ProcessResult& result) {
  const std::string& stage = journal.stage;
  const std::string kernel = "the kernel " + journal.kernel;
  const bool is_fault = result.signal == SIGSEGV || result.signal == SIGBUS ||
                        result.signal == SIGFPE || result.signal == SIGILL ||
                        result.signal == SIGTRAP;
  std::string cause;
  if (result.timed_out())
    cause = (stage == "launch"  ? kernel
             : stage == "build" ? "the compiler"
                                : "the runtime") +
            " did not finish: it ";
  else if (result.signal != 0 && !is_fault && result.signal != SIGABRT)
    cause = "the runner ";
  else if (stage == "launch" && is_fault)
    cause = kernel + " crashed: it ";
  else if (stage == "launch")
    cause = "the runtime aborted while compiling or running " + kernel + ": it ";
  else
    cause = stage == "build" ? "the compiler aborted: it " : "the runtime crashed on starting: it ";
  std::string hint;
  if (stage == "launch" && is_fault)
    hint = "'cldbg debug' with the same launch stops where it crashes.";
  Failure failure = {stage, cause + result.describe(), hint, exit_cannot_run};
  if (const std::string overflow = stack_overflow_in(journal, result.signal); !overflow.empty())
    failure.cause += ", because " + overflow;
  else if (!result.timed_out())
    blame_full_cache(failure);
  return failure;
}

} // namespace

void add_timeout_option(OptionParser& parser, Seconds& timeout) {
  parser.option(
      "--timeout", "SECONDS",
      [&](const std::string& text) {
        timeout = Seconds(std::min(parse_distance(text, "--timeout"), 1e8));
      },
      "Give up after this long, building included");
}

WatchedRun watch_runner(Process runner, const std::filesystem::path& journal_file) {
  std::filesystem::remove(journal_file);
  runner.err = Stream::inherit;
  const ProcessResult result = run_process(std::move(runner));
  if (result.signal == SIGPIPE) // Whoever read the output has seen enough.
    return {result.shell_status()};

  Journal journal = read_journal(journal_file);
  if (!journal.finished || (!journal.failure && !result.ok())) {
    journal.failure = abrupt_end(journal, result);
    print_failure(*journal.failure);
  }
  return {journal.failure ? journal.failure->status : exit_ok, journal, result.out};
}

} // namespace cldbg
