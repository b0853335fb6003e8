#pragma once

#include "lib/results/compare.hpp"

namespace cldbg {

// A row for each pair, why the run is incomplete if it is, and a last line "N passed, N failed".
std::string format_run_summary(const Run& run);

// The pairs' totals, and the share that passes by capability and pair, as Markdown.
std::string format_support_table(const Run& run);

// Each kind of change with at most LIMIT of its checks, then a line of totals.
std::string format_comparison(const Comparison& comparison, bool name_pairs, std::size_t limit);

} // namespace cldbg
