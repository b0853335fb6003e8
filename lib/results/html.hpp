#pragma once

#include "lib/results/compare.hpp"

namespace cldbg {

// index.html for FOLDER: page/ with the run as its data. COMPARISON may be null.
std::string format_html(const Run& run, const std::filesystem::path& folder,
                        const Comparison* comparison);

// LOG in about BUDGET bytes. What leads up to a result other than PASS is kept first, then the
// beginning. A line marks each gap.
std::string abridge_log(std::string_view log, std::size_t budget);

} // namespace cldbg
