#pragma once

#include "lib/harness/results/run.hpp"

namespace cldbg {

constexpr std::uintmax_t max_sum_bytes = std::uintmax_t{2} << 30;

// What a DejaGnu .sum file says.
struct Summary {
  Pair pair;
  bool finished = false;            // Whether the totals follow the last result.
  std::vector<std::string> stopped; // From "cldbg: incomplete" lines.
  std::string partial;              // From a "cldbg: partial" line.
  std::string duplicate;            // A name that DejaGnu saw twice.
};

// Any text can be read: lines that mean nothing are passed over. With ONLY_JOB, there is one job,
// which has that name and all the results.
Summary parse_sum(std::string_view text, const std::string& only_job = "");

std::string format_sum(const Run& run, const Pair& pair);

// The result's line, and its details below it.
std::string format_result(const Job& job, const Result& result);

// The "# of" lines.
std::string format_totals(const Counts& counts);

} // namespace cldbg
