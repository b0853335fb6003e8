#include "lib/verify/export/sighting.hpp"

#include "lib/base/process/interrupt.hpp"
#include "lib/base/process/process.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/opencl/toolchains/debuggers.hpp"
#include "lib/opencl/toolchains/devices.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

namespace cldbg::exported {
namespace {

constexpr Seconds patience{300};
constexpr std::string_view step_mark = "<cldbg-step>";

// Throws Error unless the program succeeds.
std::string first_line_of(std::vector<std::string> words, const fs::path& folder = {}) {
  const std::string program = words.front();
  const ProcessResult result = run_process(
      {.words = std::move(words), .folder = folder, .err = Stream::merge, .timeout = patience});
  if (!result.ok())
    throw Error(fmt::format("{} {}: {}", program, result.describe(), last_line(result.out)));
  return printable(result.out.substr(0, result.out.find('\n')));
}

std::string host_in_words() {
  utsname host{};
  uname(&host);
  return fmt::format("{} {} on {}", host.sysname, host.release, host.machine);
}

// One for each of STEPS that gdb has begun.
std::vector<std::string> outputs_of(const Debugger& gdb, const std::vector<SessionStep>& steps,
                                    const fs::path& folder, Environment environment) {
  std::vector<std::string> words = {"-nx", "-batch"};
  for (const char* setting : {"maint set internal-error quit no", "set debuginfod enabled off",
                              "maint set internal-error corefile no", "set demangle-style none",
                              "maint set internal-error backtrace off"})
    words.insert(words.end(), {"-iex", setting});
  for (const SessionStep& step : steps)
    words.insert(words.end(), {"-ex", fmt::format("echo {}\\n", step_mark), "-ex", step.command});
  environment["LC_ALL"] = "C.UTF-8";
  const std::string text = run_process({.words = gdb.words(words),
                                        .environment = std::move(environment),
                                        .folder = folder,
                                        .err = Stream::merge,
                                        .timeout = patience})
                               .out;
  std::vector<std::string> outputs;
  for (auto at = text.find(step_mark); at != text.npos;) {
    const auto start = at + step_mark.size();
    at = text.find(step_mark, start);
    outputs.push_back(printable(trim(std::string_view(text).substr(start, at - start))));
  }
  return outputs;
}

// OUTPUT as a "try:" line spells it: without warnings, and without "$1 = " or "type = ".
std::string bare_answer(std::string_view output) {
  while (output.starts_with("warning: ") && output.find('\n') != output.npos)
    output.remove_prefix(output.find('\n') + 1);
  const auto equals = output.find(" = ");
  if (equals != output.npos && (output.starts_with('$') || output.starts_with("type = ")))
    output.remove_prefix(equals + 3);
  return std::string(output);
}

bool shows_bug(const std::vector<SessionStep>& steps, const std::vector<std::string>& outputs) {
  for (std::size_t at = 0; at < outputs.size(); ++at)
    if (const known::Attempt* attempt = steps[at].attempt;
        attempt && attempt->wrong && bare_answer(outputs[at]) != attempt->right &&
        attempt->wrong->matches(bare_answer(outputs[at])))
      return true;
  return false;
}

Sighting follow_steps(const Bundle& bundle, const Reproducer& reproducer,
                      const Workplace& workplace) {
  const When when = reproducer.attempts.back().when;
  if (reproducer.debugger() != "gdb" || when == When::at_launch || when == When::in_audit)
    throw Error("only a reproducer's 'try' lines for gdb are run");
  const Debugger gdb = find_debugger(workplace.gdb, &gdb_kind());
  Sighting seen{{first_line_of(gdb.words({"--version"}))}};
  const TemporaryFolder folder;
  Environment environment;
  if (!reproducer.source.empty()) {
    bundle.write(folder.path(), true);
    first_line_of(reproducer.build_words(), folder.path());
    if (reproducer.is_plain_c) {
      seen.programs.push_back(first_line_of({"cc", "--version"}));
    } else {
      environment = workplace.device.environment();
      Environment on_cpu = environment; // The host program takes the first such device.
      on_cpu["CLDBG_DEVICE_TYPE"] = "cpu";
      const DeviceFacts device = describe_chosen_device(on_cpu);
      seen.programs.push_back(
          fmt::format("{} {}, on {}", device.runtime, device.version, device.name));
    }
  }
  seen.programs.push_back(host_in_words());
  const std::vector<SessionStep> steps = steps_of(reproducer);
  seen.outputs = outputs_of(gdb, steps, folder.path(), environment);
  if (seen.outputs.size() > steps.size() || !shows_bug(steps, seen.outputs))
    throw Error(seen.programs.front() + " does not give the wrong answer here");
  seen.outputs.resize(steps.size());
  return seen;
}

} // namespace

Sighting observe(const Bundle& bundle, const Reproducer& reproducer, const Workplace& workplace) {
  try {
    return follow_steps(bundle, reproducer, workplace);
  } catch (const Error& failure) {
    throw_if_interrupted();
    return {.obstacle = failure.what()};
  }
}

} // namespace cldbg::exported
