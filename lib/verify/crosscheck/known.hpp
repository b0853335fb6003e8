#pragma once

#include "lib/harness/known/failures.hpp"
#include "lib/verify/crosscheck/observation.hpp"

namespace cldbg::crosscheck {

using known::Owner;

// The "crosscheck:" lines of the known failures, which docs/crosscheck.md describes.
class KnownFaults {
public:
  // Throws Error, with file and line.
  explicit KnownFaults(known::Failures failures, known::Subject subject = {});

  // The cause that predicts this very answer, and is not fixed; or nothing. VERSIONS are those in
  // use: "gdb 13.1".
  std::string cause_of(const ExpressionPtr& expression, Aspect aspect, const std::string& seen,
                       Owner owner, const known::Programs& versions) const;

  struct Rule {
    std::string cause;
    known::VersionCondition versions;
    Owner owner = Owner::debugger;
    Aspect aspect = Aspect::value;
    std::string operations;
    std::vector<std::string> operands;
    std::string condition, answer;
    bool gives_first_lanes = false; // Whether the answer leaves the last lanes open.
  };

private:
  known::Failures failures_;
  known::Subject subject_;
  std::vector<Rule> rules_;
};

} // namespace cldbg::crosscheck
