#include "lib/verify/export/quoting.hpp"

#include "lib/base/support/text.hpp"
#include "lib/harness/known/page.hpp"

#include <fmt/core.h>

namespace cldbg::exported {
namespace {

// Tcl, its regular expressions and C agree on a backslash before punctuation, and on octal.
std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ')
      escaped += fmt::format("\\{:03o}", static_cast<int>(letter));
    else if (special.find(letter) != special.npos)
      escaped += {'\\', letter};
    else
      escaped += letter;
  }
  return escaped;
}

} // namespace

std::string tcl_string(std::string_view text) {
  return '"' + with_backslashes(text, R"(\"$[]{})") + '"';
}

std::string literal_pattern(std::string_view text) {
  return with_backslashes(text, R"(\^$.|?*+()[]{})");
}

std::string tcl_comment(std::string_view paragraph) {
  constexpr std::size_t width = 72;
  const std::string lines = known::wrapped(paragraph, width);
  std::string comment;
  for (const auto line : split(trim(lines), '\n')) // A final backslash would continue the comment.
    comment += fmt::format("# {}{}\n", line, line.ends_with('\\') ? " " : "");
  return comment;
}

std::string c_string(std::string_view text) {
  return '"' + with_backslashes(text, R"(\"?)") + '"';
}

} // namespace cldbg::exported
