// Preprocesses a program as the runtime would, by asking it about each name that the program has.
#pragma once

#include "lib/base/support/files.hpp"
#include "lib/opencl/source/inspect/answers.hpp"

namespace cldbg {

// A #define or #undef, of the source's, the options' or the runtime's.
struct MacroChange {
  std::size_t offset = 0; // From where on in Preprocessed::text it holds.
  std::string directive;
};

struct Preprocessed {
  // No macro of the user's, include or conditional is left in it. Of the runtime's macros, only
  // integers are expanded. Its #line directives name the lines that a debugger can show.
  std::string text;
  RuntimeMacros runtime;
  // What -D has defined, but for the names that the runtime's header defines as well.
  Names option_macros;
  Names source_macros; // What the source has defined.
  std::vector<std::string> included;
  // Without a runtime: a name that the source tests, and that one might have defined.
  std::string guessed;
  std::vector<MacroChange> macro_changes;
};

// It may leave files in SCRATCH. Throws Unanswered, or Error with the preprocessor's first error.
Preprocessed preprocess(const Compilation& compilation, const InspectRequest& request,
                        const fs::path& scratch);

// TEXT without its #line directives, and with at most one empty line in a row.
std::string without_line_directives(std::string_view text);

} // namespace cldbg
