// The findings that a user has accepted, one by one. docs/audit.md has the format.
#pragma once

#include "lib/harness/results/run.hpp"

#include <map>

namespace cldbg::audit {

class Baseline {
public:
  // One that IS_UPDATED accepts every finding, and its file need not exist. Throws Error, also if
  // the file is of an audit that was not as optimised as this one.
  Baseline(std::filesystem::path file, bool is_updated, bool is_optimised);

  // The cause of an accepted finding that fits no known one.
  static CauseNote cause();

  // Fails each result of JOB that is worse than the file says, and accepts the other findings. The
  // job has launched KERNEL of the file SOURCE, whose folder is canonical.
  void judge(Job& job, const std::filesystem::path& source, std::string_view kernel);

  // A line for each check of PAIR that is better than the file says or is no longer made, and for
  // each of the file's kernels that PAIR has not audited.
  std::string describe_changes(const Pair& pair) const;

  // Rewrites the lines of each kernel whose audit came to its end. Returns a sentence on that.
  // Throws Error if the file is of another runtime.
  std::string update(const Pair& pair) const;

private:
  struct Entry {
    std::string finding, shown;
    bool operator==(const Entry&) const = default;
  };
  using Entries = std::map<std::string, Entry>; // By the name of the check.

  static std::optional<Entry> entry_of(const Result& result);
  void read_audit(std::string_view line);
  void read_entry(std::string_view line, std::size_t number);
  // Null unless the job's audit came to its end.
  const std::string* finished_kernel(const Job& job) const;
  std::string describe_unaudited(const Pair& pair) const;

  std::filesystem::path file_;
  bool is_updated_;
  std::string build_;   // "optimised" or "unoptimised".
  std::string runtime_; // That the file was written on, such as "pocl 7.1". It may be empty.
  std::map<std::string, Entries> kernels_;
  std::map<std::string, std::string> kernel_of_job_;
};

} // namespace cldbg::audit
