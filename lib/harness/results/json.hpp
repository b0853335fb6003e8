#pragma once

#include "lib/harness/results/run.hpp"

namespace cldbg {

constexpr std::string_view results_format = "cldbg-results";

// results.json, as docs/formats.md describes it. Logs are named relative to FOLDER.
std::string format_json(const Run& run, const std::filesystem::path& folder);

// Throws Error, naming FILE, if TEXT is not such a file.
Run parse_json(std::string_view text, const std::filesystem::path& file);

// The same with no results in the jobs, at a small part of the cost.
Run parse_json_outline(std::string_view text, const std::filesystem::path& file);

} // namespace cldbg
