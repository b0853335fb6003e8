#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg {

// DejaGnu's verdicts, from best to worst. An error is not a check, but something that broke.
enum class Verdict {
  pass,
  kpass,
  xpass,
  unsupported,
  untested,
  kfail,
  xfail,
  unresolved,
  fail,
  error
};
constexpr std::size_t verdict_count = 10;

enum class Standing { passed, skipped, known_failure, failed };

std::string_view verdict_name(Verdict verdict);
std::optional<Verdict> parse_verdict(std::string_view name);
Standing standing(Verdict verdict);

struct Result {
  Verdict verdict = Verdict::pass;
  std::string name;                                         // Without the job's name.
  std::string cause;                                        // Of a known failure: gdb/logical-and.
  std::vector<std::pair<std::string, std::string>> details; // at, stage, expected, seen...

  // Empty if there is none.
  std::string_view detail(std::string_view key) const;
  // Whether it tells of something that broke, and so exists only in a run where it did.
  bool is_breakage() const;
  // False for a kernel that ran by itself, say.
  bool involves_debugger() const { return detail("debugger") != "none"; }
  bool operator==(const Result&) const = default;
};

// Where a job's log lies.
struct LogSlice {
  std::filesystem::path file;
  std::uintmax_t offset = 0;
  std::uintmax_t bytes = 0;
};

// One kernel or script, run with one debugger on one runtime.
struct Job {
  std::string name;
  std::string capability;
  std::vector<Result> results;
  bool green = true;
  double seconds = 0;
  LogSlice log;
  std::filesystem::path file; // The test's. Empty if it is not known.
  std::string repeat;         // The command that runs it again, if that is known.
};

// "gdb 13.1", "pocl 3.1" and the device's name. Each is empty until a job has seen it.
struct Versions {
  std::string debugger, runtime, device;

  void fill_from(const Versions& other);
  bool conflicts_with(const Versions& other) const;
};

// Part INDEX of COUNT of a list of tests, which SELECTION identifies.
struct Shard {
  std::string selection;
  std::size_t index = 1;
  std::size_t count = 1;
};

constexpr std::size_t max_shards = 10000;

// One debugger on one runtime and one board.
struct Pair {
  std::string name; // Also that of its folder.
  Versions versions;
  std::string board; // Empty for the default.
  std::string cpu;
  std::vector<std::string> settings; // The runtime's, from the environment, each as NAME=VALUE.
  std::vector<Shard> shards;
  std::vector<Job> jobs; // In order of name.
};

// What is known about the cause of some known failures. All but the id may be empty.
struct CauseNote {
  std::string id, owner, kind, scope;
  std::string explanation; // Sentences, with code in backticks.
  std::string reproducer;  // Lines to be shown as they are.

  bool operator==(const CauseNote&) const = default;
};

struct Run {
  std::string started; // ISO 8601, UTC.
  double seconds = 0;
  std::vector<std::string> stopped; // Why it ended early, if it did.
  bool merged = false;              // If so, it should hold every shard.
  std::vector<Pair> pairs;
  std::string partial; // If checks were left out on purpose: "only the checks of gdb/rgba".
  std::vector<CauseNote> causes; // Those of users' files. explain_causes adds cldbg's own.
};

class Counts {
public:
  void add(const Job& job);
  void add(const Pair& pair);
  std::size_t operator[](Verdict verdict) const { return counts_[static_cast<int>(verdict)]; }
  std::size_t operator[](Standing wanted) const;
  std::size_t unexpected() const { return unexpected_; }
  // The share of the checks that pass, rounded down: "99.9%", or "-". Checks that were skipped or
  // involved no debugger are left out.
  std::string passing_share() const;

private:
  std::array<std::size_t, verdict_count> counts_{};
  std::size_t unexpected_ = 0;
  std::size_t tried_with_debugger_ = 0, passed_with_debugger_ = 0;
};

// Rounded down, so that "100%" means all. WHOLE is not zero.
std::string format_share(std::size_t part, std::size_t whole);

template <typename JobOrPair>
Counts count(const JobOrPair& whole) {
  Counts counts;
  counts.add(whole);
  return counts;
}

// Whether the result is a reason for its job to be red.
bool is_unexpected(const Job& job, const Result& result);

// "JOB: CHECK", as in a .sum file.
std::string full_name(const Job& job, const Result& result);

// The topic in a job's name: "types" for cldbg.types/x.exp and kernels/types/x.cl.
std::string capability_of(std::string_view job_name);

// "gdb 13.1" and "pocl 3.1" for each pair; its name stands in where these say too little.
struct PairTitle {
  std::string debugger, runtime;
};
std::vector<PairTitle> pair_titles(const Run& run);

// Every reason why some check has no verdict. None for a complete run.
std::vector<std::string> gaps(const Run& run);

// Whether some pair has no check that reached its subject.
bool tested_nothing(const Run& run);

// exit_ok only if the run is complete and green, and every pair tested something.
int exit_status(const Run& run);

} // namespace cldbg
