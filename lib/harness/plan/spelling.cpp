#include "lib/harness/plan/spelling.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/scanner.hpp"

#include <algorithm>
#include <cctype>

namespace cldbg {
namespace {

// Whether one letter too many, too few or wrong, or two letters swapped, would make WORD the name.
bool is_near_name(std::string word) {
  constexpr std::string_view name = "cldbg";
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
  const auto [in_word, in_name] = std::ranges::mismatch(word, name);
  const std::string_view left(in_word, word.end());
  const std::string_view right(in_name, name.end());
  if (left.empty() || right.empty())
    return left.size() + right.size() <= 1;
  const bool swapped = left.size() > 1 && right.size() > 1 && left[0] == right[1] &&
                       left[1] == right[0] && left.substr(2) == right.substr(2);
  return swapped || left.substr(1) == right || left == right.substr(1) ||
         left.substr(1) == right.substr(1);
}

// Whether TEXT starts with something like "cldbg", and goes on with a verb or holds an arrow.
bool resembles_directive(std::string_view text) {
  constexpr std::string_view gaps =
      " \t:;*!#@-\xc2\xa0"; // The last two bytes are a no-break space.
  const auto take_word = [&] {
    text.remove_prefix(std::min(text.find_first_not_of(gaps), text.size()));
    const auto word = text.substr(0, text.find_first_of(gaps));
    text.remove_prefix(word.size());
    return word;
  };
  if (!is_near_name(std::string(take_word())))
    return false;
  const bool has_colon = text.starts_with(':');
  return std::ranges::count(directive_verbs, take_word()) > 0 ||
         (has_colon && text.find("=>") != text.npos);
}

// A backslash at the end of an ordinary comment makes the next line part of it.
bool swallows_directive(std::string_view comment) {
  const auto lines = split(comment, '\n');
  return std::any_of(lines.begin() + 1, lines.end(), [](std::string_view line) {
    return trim(line).starts_with("//") && resembles_directive(trim(line).substr(2));
  });
}

// "// cldbg print x => 1", "/* cldbg: break */" and "x; // note // cldbg: break" would be checks
// that are silently never made.
bool is_near_miss(const clc::Piece& piece) {
  if (!piece.is_line_comment() && !piece.is_block_comment())
    return false;
  const auto comment = trim(piece.text.substr(2, piece.text.find('\n') - 2));
  if (piece.is_block_comment())
    return resembles_directive(comment);
  if (comment.starts_with("cldbg:") || comment.starts_with("//"))
    return false; // Spelt rightly, or switched off by a second //.
  const auto second = piece.follows_code ? comment.find("//") : comment.npos;
  return resembles_directive(comment) || swallows_directive(piece.text) ||
         (second != comment.npos && resembles_directive(comment.substr(second + 2)));
}

// "// print x => 1" on the line after a directive.
bool lacks_marker(const Directive& directive) {
  const std::string_view next = directive.next_comment;
  return std::ranges::count(directive_verbs, next.substr(0, next.find(' '))) > 0 &&
         next.find("=>") != next.npos;
}

} // namespace

std::size_t misspelt_marker(std::string_view source, const std::vector<Directive>& directives) {
  for (clc::Scanner scanner(source); const auto piece = scanner.next();)
    if (is_near_miss(*piece) &&
        !std::ranges::binary_search(directives, piece->line, {}, &Directive::line))
      return piece->line;
  const auto unmarked = std::ranges::find_if(directives, lacks_marker);
  return unmarked == directives.end() ? 0 : unmarked->next_comment_line;
}

} // namespace cldbg
