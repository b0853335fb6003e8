#pragma once

#include "lib/harness/known/cause.hpp"

namespace cldbg::exported {

// Attempts that run together, and the name of their exported files.
struct Reproducer {
  std::string name;
  std::vector<known::Attempt> attempts;
  bool has_test = false;
};

// Plain text for a bug tracker: versions, steps, expected and seen answers, and specification.
std::string format_bug_report(const known::Cause& cause,
                              const std::vector<Reproducer>& reproducers);

} // namespace cldbg::exported
