#pragma once

#include "lib/crosscheck/observation.hpp"
#include "lib/crosscheck/workshop.hpp"
#include "lib/driver/job.hpp"

namespace cldbg::crosscheck {

// GDB 10 does not choose the language by itself.
constexpr const char* language_directive = "// cldbg: gdb set language opencl =>\n";

// The debugger's command for one aspect of an expression.
std::string gdb_command(const Expression& expression, Aspect aspect);

// The directive that asks for one aspect of an expression, with its line end.
std::string directive(const Expression& expression, Aspect aspect);

// What a job that stopped in its kernel was told about EXPRESSION. Empty if it never asked.
std::optional<Observation> observation_in(const Job& job, const Expression& expression,
                                          Aspect aspect);

// Puts expressions to a debugger, as directives in kernels that run as ordinary jobs.
class DebuggerUnderTest {
public:
  DebuggerUnderTest(Workshop& workshop, JobSettings settings, const Variables& variables);

  // "gdb 13.1", once it has been asked something.
  const std::string& version() const { return version_; }
  const JobSettings& settings() const { return settings_; }

  // Throws Error if the debugger cannot be brought to a stop in the kernel.
  std::vector<Observation> observe(const Expressions& expressions);

  // The results of each kernel file's directives.
  std::vector<Job> run_kernels(const std::vector<fs::path>& kernels);

  // Called for each variable, or part of one, that the debugger does not read rightly.
  std::function<void(const ExpressionPtr&, const Observation&)> on_misread;

private:
  Workshop& workshop_;
  JobSettings settings_;
  const Variables& variables_;
  std::string version_;
};

} // namespace cldbg::crosscheck
