#pragma once

#include "lib/harness/results/run.hpp"

namespace cldbg {

// In the order in which they are shown.
enum class Change { regression, vanished, fix, added, other };
constexpr std::size_t change_count = 5;

// "regressions", "vanished checks"...
std::string_view change_title(Change change);

// These point into the two runs.
struct Difference {
  Change change;
  const Pair* pair;
  const Job* job;
  const Result* before; // Null if the check is new.
  const Result* after;  // Null if it vanished.

  const Result& latest() const { return after != nullptr ? *after : *before; }
  bool is_new_failure() const;
};

struct Comparison {
  std::vector<Difference> differences; // In order of change, with new failures first.
  std::size_t unchanged = 0;
  std::vector<const Pair*> untested; // The pairs with which neither run passed a check.

  std::size_t operator[](Change change) const;
  std::size_t new_failures() const;
  bool is_worse() const;
};

// Pairs are matched by name, unless each run has only one. Takes time linear in the results.
Comparison compare_runs(const Run& before, const Run& after);

// For each of AFTER, the position in BEFORE of the same check, if it is there. Checks of one name
// are matched in order. GDB's "NAME (timeout)" is matched with NAME.
std::vector<std::optional<std::size_t>> match_results(const std::vector<Result>& before,
                                                      const std::vector<Result>& after);

} // namespace cldbg
