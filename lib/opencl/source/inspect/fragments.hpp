// Text that is not in a program, read with the macros that the program has at some place.
#pragma once

#include "lib/opencl/source/inspect/preprocess.hpp"

namespace cldbg {

struct Fragment {
  std::string text;    // One line, with balanced parentheses.
  unsigned offset = 0; // In Preprocessed::text.
};

struct Expansion {
  std::string text;
  std::string error; // The preprocessor's, if it has one.
};

// For a #line directive: fragment N stands on line N + 1 of this file.
constexpr const char* fragment_file = "<cldbg fragment>";

// N and the cause, if a compiler's message is about such a line.
std::optional<std::pair<std::size_t, std::string>> fragment_error(std::string_view message);

// DIRECTIVES may define further macros.
std::vector<Expansion> expand_fragments(const Preprocessed& source,
                                        const std::vector<Fragment>& fragments,
                                        const std::string& directives);

} // namespace cldbg
