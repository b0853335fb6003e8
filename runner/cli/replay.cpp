#include "runner/cli/replay.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/process/interrupt.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"

#include <cstdio>
#include <fmt/core.h>

namespace cldbg {
namespace {

constexpr const char* replay_examples = R"(  cldbg replay scan.rec
  cldbg replay scan.rec --break 21 --work-item 70 --batch -ex 'watch tile[5]' -ex reverse-continue
  cldbg replay scan.rec --interpreter dap --gdb gdb-18.1)";

} // namespace

int replay_in_gdb(ReplayOptions options) {
  // A replay costs nothing to start, and an editor can start it again.
  if (options.interpreter.starts_with("mi"))
    options.commands.insert(options.commands.begin(), "cldbg-internal run");
  const InterruptGuard guard;
  const TemporaryFolder folder;
  Words setup = {"cldbg-internal prepare"};
  if (options.stops_in_any_work_item)
    setup.emplace_back("cldbg-internal choose any");
  Process gdb = stopping_gdb(options, setup, {});
  // With these, the extension replays. They keep paths out of gdb's commands.
  gdb.environment["CLDBG_REPLAY_FOLDER"] = folder.path();
  gdb.environment["CLDBG_REPLAY_FILE"] = options.file;
  if (options.batch)
    relay_output(gdb);
  std::fflush(stdout);
  return run_process(gdb).shell_status();
}

int replay_command(const Words& all_words) {
  Words words = all_words;
  ReplayOptions options;
  OptionParser parser("cldbg replay", "Opens a recording in gdb, to step forwards and backwards. "
                                      "It needs no OpenCL device.");
  parser.option("RECORDING", "FILE", options.file, "What 'cldbg record' has saved");
  add_stop_options(parser, options, words, "the recorded one");
  add_interpreter_option(parser, options);
  parser.forms({"RECORDING [OPTION]...", "--interpreter dap [OPTION]..."});
  parser.examples(replay_examples);
  if (!parser.parse(words))
    return exit_ok;
  if (options.file.empty() && options.interpreter != "dap")
    throw parser.misuse("name a recording");
  if (options.file.ends_with(".cl") || fs::is_directory(options.file))
    throw Error(fmt::format(
        "{0} is no recording. Use one of these:\n  cldbg record {1} -o FILE\n  cldbg debug {1}",
        options.file, shell_quote(options.file)));
  return replay_in_gdb(options);
}

} // namespace cldbg
