#pragma once

#include "lib/harness/results/compare.hpp"

namespace cldbg {

// What a report shows the changes from.
struct EarlierRun {
  std::string name; // As the user gave it.
  Run run;
  Comparison comparison;
};

// index.html for FOLDER: page/ with the run as its data. EARLIER may be null.
std::string format_html(const Run& run, const std::filesystem::path& folder,
                        const EarlierRun* earlier);

} // namespace cldbg
