// A program's build options, as runtimes read them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cldbg {

// Words between spaces, which double quotes may hold together.
std::vector<std::string> split_options(std::string_view options);

// WORD as split_options would give it back.
std::string quote_option(std::string_view word);

struct BuildOption {
  enum class Kind { define, undefine, include_folder, other };

  Kind kind = Kind::other;
  std::string value;   // What follows -D, -U or -I; else the whole word. Without its quotes.
  std::string written; // All of it, as it stands in the options.

  // For -D and -U.
  std::string macro_name() const { return value.substr(0, value.find_first_of("=(")); }
};

std::vector<BuildOption> read_build_options(std::string_view options);

// OPTIONS without the licence to assume that no number is a NaN or an infinity.
std::string without_finite_math(const std::string& options);

} // namespace cldbg
