// The findings that a user has accepted, one by one. docs/audit.md has the format.
#pragma once

#include "lib/harness/results/run.hpp"

#include <map>

namespace cldbg::audit {

class Baseline {
public:
  // One that IS_UPDATED accepts every finding, and its file need not exist. Throws Error.
  Baseline(std::filesystem::path file, bool is_updated);

  // The cause of an accepted finding that fits no known one.
  static CauseNote cause();

  // Fails each result of JOB that is worse than the file says, and accepts the other findings.
  void judge(Job& job) const;

  // A line for each check of PAIR that is better than the file says, or is no longer made.
  std::string describe_gains(const Pair& pair) const;

  // Rewrites the lines of each kernel whose audit came to its end. Returns a sentence on that.
  std::string update(const Pair& pair) const;

private:
  struct Entry {
    std::string finding, shown;
    bool operator==(const Entry&) const = default;
  };
  using Entries = std::map<std::string, Entry>; // By the name of the check.

  static std::optional<Entry> entry_of(const Result& result);
  const Entry* find(const Job& job, const Result& result) const;
  bool lists_crash_of(const Job& job) const;

  std::filesystem::path file_;
  bool is_updated_;
  std::map<std::string, Entries> kernels_;
};

} // namespace cldbg::audit
