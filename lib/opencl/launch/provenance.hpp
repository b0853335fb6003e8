// Where a captured launch comes from. Its file says so in comments after the source:
//
//     // Recorded by cldbg capture.
//     // Launch 155.
//     // Preprocessed.
//     // From line 1: /home/me/wave.cl:1
//
// The user's files may have changed or be on another machine, so only their names are kept. The
// text under those names is always made from the launch's own source, which is what runs.
#pragma once

#include "lib/opencl/launch/kernel_file.hpp"

namespace cldbg {

constexpr const char* capture_remark = "// Recorded by cldbg capture.\n";

struct Provenance {
  std::uint64_t launch = 0;    // Its number in the program, or 0 if that is unknown.
  std::vector<Origin> origins; // In the order of the text. None if it keeps its own name.
  bool is_preprocessed = false;
};

std::string format_provenance(const Provenance& provenance);

// Nothing for a file that was not captured. Throws Error with the line.
std::optional<Provenance> provenance_of(const KernelFile& file);

// The text before those comments, which is all of it for a file that was not captured.
std::string_view before_provenance(std::string_view source);

// FILE's source with #line directives. They say that it lies at PATH, or name copies in a cache
// that have the names and lines of the user's files.
std::string source_with_names(const KernelFile& file, const std::filesystem::path& path);

// What a line of FILE is called in that source.
Origin name_of_line(const KernelFile& file, std::size_t line);

} // namespace cldbg
