// The "audit:" lines of the known failures, which say what the findings of a cause look like.
#pragma once

#include "lib/verify/audit/check.hpp"

namespace cldbg::audit {

class Signatures {
public:
  // Throws Error, with the file and line, for a word that means nothing.
  explicit Signatures(known::Failures failures);

  // The first cause that fits the finding and is not fixed in SUBJECT. Empty if there is none.
  std::string cause_of(const Accounts& accounts, const Check& check,
                       const known::Subject& subject) const;

  // A note on each line of the user's files that no audit uses.
  std::vector<std::string> unusable_lines() const;

private:
  using Choices = std::vector<std::string>;

  known::Failures failures_;
  std::vector<std::vector<Choices>>
      conditions_; // For each signature. One choice of each must hold.
};

} // namespace cldbg::audit
