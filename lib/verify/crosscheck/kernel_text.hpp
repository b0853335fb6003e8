#pragma once

#include "lib/verify/crosscheck/variables.hpp"

namespace cldbg::crosscheck {

// The parts of a kernel file that one work-item runs.
struct KernelText {
  std::string output = "int";               // The element type of the first parameter, "out".
  std::string launch = "--arg out=zeros:1"; // Launch words, besides those of the variables.
  std::vector<VariablePtr> variables;       // Repeats, and variables that these need, are seen to.
  std::string prelude;                      // Before the kernel.
  std::string body;                         // After the declarations.
  std::string checks;                       // Directives, after the kernel.
  // Newer runtimes lose variables that are not in a helper, and arrays whose address stays unused.
  bool keeps_variables = true;

  std::string text() const;
};

// A statement that a debugger stops at.
extern const std::string stop_statement;
// The number of its line in a kernel's text.
std::size_t stop_line(std::string_view kernel);

// The variables, each once, and each after those that it needs.
std::vector<VariablePtr> in_declaration_order(const std::vector<VariablePtr>& variables);

} // namespace cldbg::crosscheck
