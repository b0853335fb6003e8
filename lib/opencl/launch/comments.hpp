#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cldbg {

// "// cldbg: VERB TEXT". A final backslash continues it on the next line, after that line's "//".
struct Directive {
  std::size_t line = 0;
  std::string verb;
  std::string text;
  bool follows_code = false; // Whether code stands before it on its line.
  // The ordinary "//" comment that follows with no code between, which may be meant as part of it.
  std::string next_comment;
  std::size_t next_comment_line = 0;
};

// The directives of a source from read_text. Strings and /* */ comments hold none.
std::vector<Directive> scan_directives(std::string_view source);

} // namespace cldbg
