#include "lib/verify/crosscheck/reproducers.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/replacement.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/opencl/launch/run_options.hpp"
#include "lib/verify/crosscheck/kernel_text.hpp"
#include "lib/verify/crosscheck/report.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <fstream>
#include <unistd.h>

namespace cldbg::crosscheck {
namespace {

constexpr std::string_view first_words = "// Found by cldbg crosscheck";

// What a debugger does with a type's name depends on the types in the program. So there are
// several ways to write a reproducer, and the first that shows the fault is kept.
enum class Style {
  smallest,      // Only the expression's variables, and the device's own result.
  kept,          // The same for a runtime that loses plain variables.
  no_result,     // The same without the expression, which may bring a type into the program.
  as_discovered, // The same with every type.
};

bool involves_debugger(const Finding& finding) {
  const Witness witness = finding.example.fault.witness;
  return witness == Witness::debugger || witness == Witness::debug_information;
}

std::string without(std::string text, std::string_view part) {
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos;)
    text.erase(at, part.size());
  return text;
}

KernelText kernel_for(const Finding& finding, Style style, const Variables& variables) {
  const Expression& expression = *finding.example.expression;
  KernelText kernel{.variables = variables_of(finding.example.expression),
                    .keeps_variables = style != Style::smallest};
  if (style == Style::smallest && involves_debugger(finding))
    for (auto& variable : kernel.variables)
      if (variable->object.shape == Shape::number) {
        auto plain = std::make_shared<Variable>(*variable);
        plain->declaration = without(plain->declaration, "volatile ");
        variable = plain;
      }
  if (style == Style::as_discovered || style == Style::no_result) {
    if (style == Style::as_discovered && !kernel.variables.empty())
      kernel.variables.insert(kernel.variables.end(), variables.all().begin(),
                              variables.all().end());
    kernel.body = stop_statement;
    return kernel;
  }

  const Value result =
      expression.type().is_bool() ? convert(expression.value, int_type) : expression.value;
  kernel.output = result.type.name();
  kernel.launch += " --expect out=" + without(without(without(to_text(result), "{"), "}"), " ");
  if (expression.ulps > 0)
    kernel.launch += fmt::format(" --ulp {}", expression.ulps);
  kernel.body = fmt::format("  *out = ({});\n", expression.text);
  if (involves_debugger(finding))
    kernel.body += stop_statement;
  return kernel;
}

// The commands of a plain gdb, in the reproducer's folder.
std::string recipe(const Finding& finding, const Settings& settings, std::size_t line) {
  const std::string file = finding.file.filename();
  std::vector<std::string> start;
  for (const auto& [name, value] : settings.device.environment())
    start.push_back(name + "=" + shell_quote(value));
  start.push_back(shell_join(find_debugger(settings.debuggers.front()).words()));
  std::string text =
      "//\n// With plain gdb (any host that builds with -g -cl-opt-disable will do):\n//  ";
  for (const auto& word : start)
    text += " " + printable(word);
  text += fmt::format(" -nx --args {}\n",
                      printable(shell_join(runner_command({.file = file, .debug = true}))));
  for (const std::string& command :
       {std::string("set breakpoint pending on"), fmt::format("break {}:{}", file, line),
        std::string("run"), gdb_command(*finding.example.expression, finding.example.fault.aspect)})
    text += "//   (gdb) " + command + "\n";
  return text;
}

// The same for the extension.
std::string debug_command(const Finding& finding, const Settings& settings, std::size_t line) {
  std::string text = "//\n// With cldbg debug:\n//  ";
  for (const auto& [name, value] : settings.device.environment())
    text += " " + printable(name + "=" + shell_quote(value));
  const std::string question =
      gdb_command(*finding.example.expression, finding.example.fault.aspect);
  return text + " " +
         printable(shell_join({"cldbg", "debug", finding.file.filename(), "--gdb",
                               settings.debuggers.front(), "--break", std::to_string(line),
                               "--batch", "-ex", question})) +
         "\n";
}

std::string reproducer(const Finding& finding, Style style, const Outcome& outcome,
                       const Settings& settings, const Variables& variables) {
  const Mismatch& example = finding.example;
  auto header = fmt::format("{}: {}{}.\n//\n{}", first_words, symptom_of(example),
                            finding.is_known() ? ", known as " + example.fault.cause : "",
                            describe(example, outcome, "//   "));
  KernelText kernel = kernel_for(finding, style, variables);
  if (!involves_debugger(finding))
    return header + "\n" + kernel.text();

  if (outcome.debugger.starts_with("gdb 10.") || outcome.debugger.starts_with("gdb 9."))
    kernel.checks = fmt::format("// cldbg: gdb {} =>\n", language_command);
  kernel.checks += directive(*example.expression, example.fault.aspect);
  if (settings.uses_extension) // The body ends with the directive that stops.
    kernel.body.insert(kernel.body.size() - 1, " work-item 0");
  const auto commands = settings.uses_extension ? debug_command : recipe;
  const auto assemble = [&](std::size_t line) {
    return header + commands(finding, settings, line) + "\n" + kernel.text();
  };
  return assemble(stop_line(assemble(0)));
}

std::vector<fs::path> reproducers_in(const fs::path& folder) {
  std::vector<fs::path> names;
  for (const auto& entry : fs::directory_iterator(folder)) {
    std::string line;
    if (entry.path().extension() == ".cl" && entry.is_regular_file() &&
        std::getline(std::ifstream(entry.path()), line) && line.starts_with(first_words))
      names.push_back(entry.path().filename());
  }
  return names;
}

fs::path unused_name(const Finding& finding, const fs::path& folder) {
  const Mismatch& example = finding.example;
  auto stem = finding.is_known() ? "known-" + example.fault.cause
                                 : "new-" + example.operation() + "-" + symptom_of(example);
  std::ranges::replace_if(
      stem, [](unsigned char letter) { return !std::isalnum(letter); }, '-');
  fs::path file = folder / (stem + ".cl");
  for (int number = 2; fs::exists(file); ++number)
    file = folder / fmt::format("{}-{}.cl", stem, number);
  return file;
}

// The kernel computes what is expected of it, and the debugger answers as it did before.
bool shows_fault(const KernelObservations& result, const Mismatch& example) {
  // A debugger that is lost may be the fault itself.
  if (!result.has_stopped || (result.failure && result.failure->detail("stage") != "debugger"))
    return false;
  const Aspect aspect = example.fault.aspect;
  const auto& seen = result.observations.front();
  const std::string& before = example.observation[aspect];
  if (!seen || (*seen)[aspect].empty())
    return false;
  // A refusal may quote the text, in which the variables now have shorter names.
  if (is_refusal(before))
    return (*seen)[aspect].substr(0, 16) == before.substr(0, 16);
  return (*seen)[aspect] == before;
}

} // namespace

void prepare_output(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0)
    error = {errno, std::generic_category()};
  if (error)
    throw Error(fmt::format("cannot write to the folder {}: {}", folder.string(), error.message()));
  set_aside(folder, reproducers_in(folder)); // They must not pass for those of a run that fails.
}

void write_reproducers(Outcome& outcome, const Settings& settings, const Variables& variables,
                       DebuggerUnderTest& debugger) {
  for (const Style style : {Style::smallest, Style::kept, Style::no_result, Style::as_discovered}) {
    std::vector<Finding*> tried;
    std::vector<QuestionKernel> kernels;
    for (Finding& finding : outcome.findings) {
      if (finding.is_reproduced)
        continue;
      if (finding.file.empty())
        finding.file = unused_name(finding, settings.output);
      write_file(finding.file, reproducer(finding, style, outcome, settings, variables));
      finding.is_reproduced = !involves_debugger(finding);
      if (!finding.is_reproduced) {
        tried.push_back(&finding);
        kernels.push_back({.file = fs::absolute(finding.file),
                           .expressions = {finding.example.expression},
                           .runs_to_end = true});
      }
    }
    const auto results = debugger.observe_in(kernels);
    for (std::size_t at = 0; at < results.size(); ++at)
      tried[at]->is_reproduced = shows_fault(results[at], tried[at]->example);
  }
  discard_previous(settings.output);
}

} // namespace cldbg::crosscheck
