#include "runner/cli/schedule.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/process/interrupt.hpp"
#include "lib/base/support/files.hpp"
#include "lib/harness/results/tables.hpp"

#include <csignal>
#include <fmt/core.h>

namespace cldbg {

void add_matrix_options(OptionParser& parser, Matrix& matrix) {
  parser.option("--gdb", "CMD", matrix.gdbs,
                "A GDB, by name or path, with any flags; may be repeated");
  parser.option(
      "--runtime", "RUNTIME", matrix.runtimes,
      "A name that 'cldbg doctor' lists, an .icd file or a vendors folder; may be repeated");
  parser.option("--board", "BOARD", matrix.boards,
                "A DejaGnu board for each GDB, by name or .exp file; may be repeated");
  add_device_options_without_runtime(parser, matrix.device);
  parser.option("--known-failures", "FILE", matrix.known_failures,
                "More known failures; may be repeated");
  parser.option("--fixed", "CAUSE[=GDB]", matrix.fixed,
                "The checks of this known cause must pass, with every debugger or that one");
  parser.number("--timeout", matrix.reply_timeout, 1, 999999,
                "Seconds to wait for each answer of the debugger");
  parser.number("--job-timeout", matrix.job_timeout, 1, 999999,
                "Seconds for each test (default: 900)");
  parser.flag("--cold", matrix.cold, "Ignore the kernel cache that is kept between runs");
  parser.flag("--no-tuning", matrix.no_tuning, "Turn off the settings that speed the debugger up");
}

ResultFolder claim_output(const std::string& wanted) {
  std::signal(SIGPIPE, SIG_IGN); // "cldbg test | head" still saves its results.
  std::signal(SIGXFSZ, SIG_IGN); // A limit on file sizes is then a full disk like any other.
  if (!wanted.empty())
    return ResultFolder::claim(wanted);
  auto folder = ResultFolder::try_claim(default_output);
  for (int number = 2; !folder; ++number)
    folder = ResultFolder::try_claim(fmt::format("{}-{}", default_output, number));
  return std::move(*folder);
}

int finish_run(const Run& run, const ResultFolder& folder) {
  const fs::path page = folder.path() / "index.html";
  const std::string place = fs::exists(page) ? page : folder.path();
  std::fputs(fmt::format("\nResults: {}\n{}", place, format_run_summary(run)).c_str(), stdout);
  throw_if_interrupted();
  return exit_status(run);
}

} // namespace cldbg
