#include "lib/dump/saved_program.hpp"
#include "lib/launch/numbers.hpp"
#include "lib/launch/outcome.hpp"
#include "lib/launch/run_options.hpp"
#include "lib/options/parser.hpp"
#include "lib/process/interrupt.hpp"
#include "lib/process/process.hpp"
#include "lib/support/files.hpp"
#include "lib/support/layout.hpp"
#include "lib/toolchains/runtimes.hpp"
#include "runner/cli/commands.hpp"

#include <csignal>
#include <fmt/core.h>

namespace cldbg {
namespace {

constexpr const char* run_examples =
    R"(  cldbg run scale.cl --global 4 --arg data=1,2,3,4 --arg factor=0.5 --print data
  cldbg run add.cl --global 1Mi --arg a=range:1Mi --arg b=fill:1Mi:1 --arg sum=zeros:1Mi \
      --expect sum=range:1Mi:1 --repeat 10 --device-type gpu
  cldbg run blur.cl --global 64,64 --arg in=@in.npy --arg out=zeros:4096 --save out=out.npy
  cldbg run with-launch-lines-or-a-piglit-header.cl)";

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
  const char* hint = stage == "launch" && is_fault
                         ? "'cldbg debug' with the same launch stops where it crashes."
                         : "";
  return {stage, cause + result.describe(), hint, exit_cannot_run};
}

} // namespace

int run_command(const Words& words) {
  RunOptions options;
  DeviceChoice choice;
  Seconds timeout{0};
  bool json = false;
  OptionParser parser("cldbg run", "Builds a kernel, launches it, and checks its results.");
  add_run_options(parser, options);
  add_device_options(parser, choice);
  parser.option(
      "--timeout", "SECONDS",
      [&](const std::string& text) {
        timeout = Seconds(std::min(parse_distance(text, "--timeout"), 1e8));
      },
      "Give up after this long, building included");
  parser.flag("--json", json, "Print one JSON document in place of the text");
  parser.examples(run_examples);
  if (!parser.parse(words))
    return exit_ok;
  if (options.file.empty())
    throw Error("name a kernel file; 'cldbg run --help' has examples");
  options.file = kernel_file_in(options.file);

  const InterruptGuard guard;
  const TemporaryFolder folder;
  const fs::path journal_file = folder.path() / "journal";
  Process runner{.words = run_words(options),
                 .environment = choice.environment(),
                 .input = std::nullopt,
                 .out = json ? Stream::capture : Stream::inherit,
                 .err = Stream::inherit,
                 .timeout = timeout};
  runner.words.insert(runner.words.begin(),
                      {tools_folder() / "cldbg-runner", "--journal", journal_file});
  // PoCL prefers what its cache holds to what a binary holds, and keeps the binary's code there.
  if (is_saved_program(options.file))
    runner.environment.merge(kernel_cache_environment(folder.path() / "cache"));
  if (json)
    runner.words.emplace_back("--quiet");
  const ProcessResult result = run_process(runner);

  if (result.signal == SIGPIPE) // Whoever read the output has seen enough.
    return result.shell_status();

  Journal journal = read_journal(journal_file);
  if (!journal.finished || (!journal.failure && !result.ok())) {
    journal.failure = abrupt_end(journal, result);
    print_failure(*journal.failure);
  }
  if (json)
    fmt::print("{}\n", run_report_json(options.file, journal, result.out));
  return journal.failure ? journal.failure->status : exit_ok;
}

} // namespace cldbg
