#include "lib/base/options/parser.hpp"
#include "lib/base/process/pool.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "lib/verify/crosscheck/report.hpp"
#include "runner/cli/commands.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <unistd.h>

namespace cldbg {
namespace {

// One line that is rewritten on a terminal; elsewhere, a new line now and then.
class StatusLine {
public:
  ~StatusLine() { clear(); }

  void show(const std::string& text) {
    const auto now = std::chrono::steady_clock::now();
    if (text == shown_ || (!on_terminal_ && now - last_ < std::chrono::seconds(10)))
      return;
    fmt::print(stderr, fmt::runtime(on_terminal_ ? "\r{}\033[K" : "{}\n"), text);
    shown_ = text;
    last_ = now;
  }

  void clear() {
    if (on_terminal_ && !shown_.empty())
      std::fputs("\r\033[K", stderr);
    shown_.clear();
  }

private:
  bool on_terminal_ = isatty(STDERR_FILENO);
  std::string shown_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

} // namespace

int crosscheck_command(const Words& words) {
  prefer_debuggable_device();
  crosscheck::Settings settings{.jobs = available_cores()};
  bool strict = false, list = false, variables = false;
  OptionParser parser("cldbg crosscheck",
                      "Compare the debugger's value of expressions with the device's.");
  parser.number("--count", settings.count, 1, 1'000'000'000, "How many to generate (1000)");
  parser.number("--seed", settings.seed, 0, UINT64_MAX, "Which ones to generate (1)");
  parser.option("--expr", "E", settings.expressions, "Check this one instead; may be repeated");
  parser.flag("--strict", strict, "Exit with 1 for known faults too");
  parser.option("-o,--output", "DIR", settings.output, "Write a reproducer for each finding");
  parser.option("--gdb", "CMD", settings.debuggers,
                "The debugger, with any flags; may be repeated");
  parser.flag("--extension", settings.uses_extension,
              "Check what 'cldbg debug' answers, built-in functions included");
  add_device_options(parser, settings.device);
  parser.option("--second-runtime", "R", settings.second_runtime,
                "Have this runtime compute every value too");
  parser.option("--known-failures", "FILE", settings.known_failures, "More known failures");
  parser.option("--fixed", "CAUSE", settings.fixed_causes, "Take this known cause's faults as new");
  parser.number("-j,--jobs", settings.jobs, 1, 1024, "Children to run at once (all cores)");
  parser.number("--timeout", settings.timeout, 1, 86400, "Seconds to wait for each answer");
  parser.flag("--list", list, "Only print the generated expressions");
  parser.flag("--variables", variables, "Only print a kernel that declares the variables");
  parser.forms({"[--count N] [--seed N] [OPTION]...", "--expr E... [OPTION]...",
                "--list | --variables [OPTION]..."});
  parser.examples("  cldbg crosscheck --count 5000 -o findings\n"
                  "  cldbg crosscheck --gdb build/gdb/gdb --seed 7 --second-runtime oclgrind\n"
                  "  cldbg crosscheck --extension --count 5000\n"
                  "  cldbg crosscheck --strict --expr 'int_1 << 33' --expr 'int4_ramp.wzyx * 2'");
  if (!parser.parse(words))
    return exit_ok;

  if (settings.debuggers.empty())
    settings.debuggers = {"gdb"};
  if (variables)
    fmt::print("{}", crosscheck::variables_kernel(settings));
  if (list)
    crosscheck::list_expressions(settings, [](const auto& text) { fmt::print("{}\n", text); });
  if (variables || list)
    return exit_ok;

  const auto start = std::chrono::steady_clock::now();
  StatusLine status;
  const auto outcomes =
      crosscheck::run_crosscheck(settings, [&](const auto& text) { status.show(text); });
  status.clear();
  int worst = exit_ok;
  for (const auto& each : outcomes) {
    fmt::print("{}{}", &each == &outcomes.front() ? "" : "\n", crosscheck::format_report(each));
    worst = std::max(worst, crosscheck::exit_status(each, strict));
  }
  std::fflush(stdout);
  const auto& outcome = outcomes.back(); // The last to finish.
  fmt::print(stderr, "{:.2f} s, of which {:.2f} s building kernels and {:.2f} s in the debugger\n",
             Seconds(std::chrono::steady_clock::now() - start).count(), outcome.kernel_time.count(),
             outcome.debugger_time.count());
  if (outcome.failure)
    fmt::print(stderr, "cldbg: {}\n", outcome.failure->what());
  return worst;
}

} // namespace cldbg
