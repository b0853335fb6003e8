// The names that a program mentions, and the macros that stand for them before its first line.
#pragma once

#include "lib/opencl/source/build_options.hpp"
#include "lib/opencl/source/inspect/answers.hpp"

namespace cldbg {

// A probe has the program's options but for -D, -U and -I, so that its answers serve many programs.
// The exceptions are those whose effect only the runtime knows: a macro that its header defines as
// well, and one with quotes, which runtimes do not read alike.
class RuntimeNames {
public:
  RuntimeNames(const std::vector<BuildOption>& options, const InspectRequest& request);

  void add_mentioned(const Names& names);
  // An #if needs the value of these.
  void add_evaluated(const Names& names);
  // Throws Unanswered.
  void require_answers() const;

  const RuntimeMacros& runtime() const { return exceptions_.empty() ? plain_ : with_exceptions_; }
  // What -D defines, and the runtime's header does not.
  Names option_macros() const;
  // Directives that define what the runtime and the options do.
  std::string prelude() const;

private:
  Names find_exceptions() const;
  std::string probe_options(const Names& kept_macros) const;
  std::string definition_of(const std::string& name) const;

  std::vector<BuildOption> options_;
  Names mentioned_;
  Names evaluated_;
  RuntimeMacros plain_;
  Names exceptions_;
  RuntimeMacros with_exceptions_;
};

} // namespace cldbg
