#pragma once

#include "lib/support/files.hpp"

#include <vector>

namespace cldbg::layer {

// The arguments of clCreateProgramWithSource as one text.
std::string join_pieces(unsigned count, const char** pieces, const std::size_t* lengths);

// Stringified source has whole kernels on one line. This gives each statement of a very long line
// a line of its own, and changes nothing but white space.
std::string break_long_lines(std::string_view text);

// The files that this process may have read its kernels from: those on its command line, and
// OpenCL files near them, near the program, in the current folder and in $CLDBG_SOURCE_PATH.
std::vector<fs::path> candidate_files();

struct NamedSource {
  std::string text;  // With #line directives that name a file for each line.
  std::string saved; // What the file COPY must hold; empty if the user's files cover all lines.
};

// Names each stretch of TEXT after the candidate that it equals or is a part of, and the rest
// after COPY.
NamedSource name_source(const std::string& text, const std::vector<fs::path>& candidates,
                        const fs::path& copy);

} // namespace cldbg::layer
