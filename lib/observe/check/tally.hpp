// The findings of many launches, with each fault once.
#pragma once

#include "lib/observe/check/findings.hpp"

namespace cldbg::checks {

struct LaunchFinding : Finding {
  std::string kernel; // Empty for a mistake of the host's.
  // The first with this fault. A file's launches count from 0, and a program's from 1. For a
  // mistake of the host's, it is the last launch that had begun.
  std::size_t launch = 0;
  std::vector<std::string> launch_words; // The options that bring "cldbg debug" to that launch.
  std::size_t count = 1;                 // Of the launches, or the host's calls, that have it.
};

struct Tally {
  std::vector<LaunchFinding> findings; // With the warnings.
  std::vector<Gap> gaps;               // At most one of each kind.
  std::size_t launch_count = 0;

  void add(const LaunchFinding& finding);
  void add(const Gap& gap);
  void add(const CheckedLaunch& launch);
  void add(const Tally& other);
  // For each kind that a kernel can have.
  void add_gap_to_all(const std::string& reason);
  const Gap* gap_of(Kind kind) const;
};

} // namespace cldbg::checks
