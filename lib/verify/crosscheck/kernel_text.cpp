#include "lib/verify/crosscheck/kernel_text.hpp"

#include "lib/base/support/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace cldbg::crosscheck {
namespace {

void add_with_needs(const VariablePtr& variable, std::set<std::string>& names,
                    std::vector<VariablePtr>& ordered) {
  if (!names.insert(variable->name()).second)
    return;
  for (const auto& needed : variable->needs)
    add_with_needs(needed, names, ordered);
  ordered.push_back(variable);
}

std::string enable_if_present(std::string_view extension) {
  return fmt::format("#ifdef {0}\n#pragma OPENCL EXTENSION {0} : enable\n#endif\n", extension);
}

} // namespace

const std::string stop_statement = "  volatile int stop = 1; // cldbg: break\n";

std::size_t stop_line(std::string_view kernel) {
  return 1 + std::ranges::count(kernel.substr(0, kernel.rfind(trim(stop_statement))), '\n');
}

std::vector<VariablePtr> in_declaration_order(const std::vector<VariablePtr>& variables) {
  std::set<std::string> names;
  std::vector<VariablePtr> ordered;
  for (const auto& variable : variables)
    add_with_needs(variable, names, ordered);
  return ordered;
}

std::string KernelText::text() const {
  std::string arguments, definitions, declarations;
  std::string parameters = "__global " + output + " *out", names = "out";
  for (const auto& variable : in_declaration_order(variables)) {
    if (variable->argument.empty()) {
      declarations += "  " + variable->declaration + "\n";
      if (keeps_variables && !variable->object.parts.empty())
        declarations +=
            fmt::format("  volatile void *volatile {0}_kept = &{0};\n", variable->name());
    } else {
      arguments += fmt::format(" --arg {}={}", variable->name(), variable->argument);
      parameters += ", " + variable->declaration;
      names += ", " + variable->name();
    }
    if (!variable->definition.empty() &&
        definitions.find(variable->definition) == std::string::npos)
      definitions += variable->definition + "\n";
  }
  auto code = definitions + prelude;
  if (keeps_variables)
    code += fmt::format("__attribute__((noinline, used)) void evaluate({})\n{{\n{}{}}}\n\n",
                        parameters, declarations, body);
  code += fmt::format("__kernel void testkernel({})\n{{\n{}}}\n", parameters,
                      keeps_variables ? "  evaluate(" + names + ");\n" : declarations + body);

  // Odd expressions draw warnings, which a debug build takes for errors.
  std::string pragmas = "#pragma clang diagnostic ignored \"-Weverything\"\n";
  if (code.find("double") != std::string::npos)
    pragmas += enable_if_present("cl_khr_fp64");
  if (code.find("half") != std::string::npos)
    pragmas += enable_if_present("cl_khr_fp16");
  return fmt::format("// cldbg: launch --global 1 {}{}\n{}{}{}", launch, arguments, pragmas, code,
                     checks);
}

} // namespace cldbg::crosscheck
