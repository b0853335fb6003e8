#pragma once

#include "lib/harness/ask/inquiry.hpp"
#include "lib/verify/crosscheck/observation.hpp"
#include "lib/verify/crosscheck/workspace.hpp"

namespace cldbg::crosscheck {

// GDB 10 does not choose the language by itself.
constexpr const char* language_command = "set language opencl";

// The debugger's command for one aspect of an expression.
std::string gdb_command(const Expression& expression, Aspect aspect);

// The directive that asks for one aspect of an expression, with its line end.
std::string directive(const Expression& expression, Aspect aspect);

// A kernel file with one stop_statement, and the expressions to ask about there.
struct QuestionKernel {
  fs::path file;
  Expressions expressions;
  bool runs_to_end = false;
};

// What the debugger said in one such kernel.
struct KernelObservations {
  // One for each expression, but none for those that a lost debugger did not come to.
  std::vector<std::optional<Observation>> observations;
  bool has_stopped = false;
  std::optional<Result> failure;
};

// Puts expressions to a debugger, and compares its answers with their values.
class DebuggerUnderTest {
public:
  DebuggerUnderTest(Workspace& workspace, JobSettings settings, const Variables& variables,
                    bool uses_extension);

  // "gdb 13.1", once it has been asked something.
  const std::string& version() const { return version_; }

  // Throws Error if the debugger cannot be brought to a stop in the kernel.
  std::vector<Observation> observe(const Expressions& expressions);

  // Runs each kernel under a debugger of its own.
  std::vector<KernelObservations> observe_in(const std::vector<QuestionKernel>& kernels);

  // Called for each variable, or part of one, that the debugger does not read rightly.
  std::function<void(const ExpressionPtr&, const Observation&)> on_misread;

private:
  Workspace& workspace_;
  JobSettings settings_;
  const Variables& variables_;
  bool uses_extension_;
  std::string version_;
};

} // namespace cldbg::crosscheck
