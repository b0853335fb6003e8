#pragma once

#include "lib/harness/results/compare.hpp"

namespace cldbg {

// A row for each known cause and each pair, the causes that are fixed, why the run is incomplete if
// it is, and a last line "N passed, N failed".
std::string format_run_summary(const Run& run);

// The pairs' totals, and the share that passes by capability and pair, as Markdown.
std::string format_support_table(const Run& run);

// Each kind of change with at most LIMIT of its checks, the changes by cause, and a line of totals.
std::string format_comparison(const Comparison& comparison, const Run& before, const Run& after,
                              std::size_t limit);

} // namespace cldbg
