#include "lib/dump/saved_program.hpp"
#include "lib/launch/outcome.hpp"
#include "lib/launch/run_options.hpp"
#include "lib/options/parser.hpp"
#include "lib/process/interrupt.hpp"
#include "lib/process/process.hpp"
#include "lib/recording/request.hpp"
#include "lib/support/files.hpp"
#include "lib/support/layout.hpp"
#include "lib/toolchains/runtimes.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/watch.hpp"

#include <fmt/core.h>

namespace cldbg {
namespace {

constexpr const char* run_examples =
    R"(  cldbg run scale.cl --global 4 --arg data=1,2,3,4 --arg factor=0.5 --print data
  cldbg run add.cl --global 1Mi --arg a=range:1Mi --arg b=fill:1Mi:1 --arg sum=zeros:1Mi \
      --expect sum=range:1Mi:1 --repeat 10 --device-type gpu
  cldbg run blur.cl --global 64,64 --arg in=@in.npy --arg out=zeros:4096 --save out=out.npy
  cldbg run with-launch-lines-or-a-piglit-header.cl)";

} // namespace

int run_command(const Words& words) {
  RunOptions options;
  DeviceChoice choice;
  Seconds timeout{0};
  bool json = false;
  OptionParser parser("cldbg run", "Builds a kernel, launches it, and checks its results.");
  add_run_options(parser, options);
  add_device_options(parser, choice);
  add_timeout_option(parser, timeout);
  parser.flag("--json", json, "Print one JSON document in place of the text");
  parser.examples(run_examples);
  if (!parser.parse(words))
    return exit_ok;
  if (options.file.empty())
    throw Error("name a kernel file; 'cldbg run --help' has examples");
  options.file = kernel_file_in(options.file);

  const InterruptGuard guard;
  const TemporaryFolder folder;
  Process runner{.words = run_words(options),
                 .environment = choice.environment(),
                 .input = std::nullopt,
                 .out = json ? Stream::capture : Stream::inherit,
                 .timeout = timeout};
  runner.words.insert(runner.words.begin(), tools_folder() / "cldbg-runner");
  // PoCL prefers what its cache holds to what a binary holds, and keeps the binary's code there.
  if (is_saved_program(options.file))
    runner.environment.merge(kernel_cache_environment(folder.path() / "cache"));
  if (json)
    runner.words.emplace_back("--quiet");
  const WatchedRun run = watch_runner(runner, folder.path());
  if (json && run.journal)
    fmt::print("{}\n", run_report_json(options.file, *run.journal, run.out));
  if (!json && run.journal && run.status == exit_failed) {
    const auto command =
        recording::command_for_wrong_element(options, choice.words(), *run.journal);
    if (!command.empty())
      fmt::print("To see how the first wrong element was written:\n  {}\n", command);
  }
  return run.status;
}

} // namespace cldbg
