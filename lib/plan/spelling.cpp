#include "lib/plan/spelling.hpp"

#include "lib/clc/scanner.hpp"
#include "lib/support/text.hpp"

#include <algorithm>
#include <strings.h>

namespace cldbg {
namespace {

// Whether TEXT starts with "cldbg" and a verb, however they are spelt and spaced.
bool resembles_directive(std::string_view text) {
  constexpr std::string_view name = "cldbg";
  constexpr std::string_view gaps = " \t:;\xc2\xa0"; // The last two bytes are a no-break space.
  const auto skip_gap = [&] {
    text.remove_prefix(std::min(text.find_first_not_of(gaps), text.size()));
  };
  skip_gap();
  if (text.find_first_of(gaps) != name.size() ||
      strncasecmp(text.data(), name.data(), name.size()) != 0)
    return false;
  text.remove_prefix(name.size());
  skip_gap();
  return std::ranges::count(directive_verbs, text.substr(0, text.find_first_of(" \t*\xc2"))) > 0;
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
  return resembles_directive(comment) ||
         (second != comment.npos && resembles_directive(comment.substr(second + 2)));
}

} // namespace

std::size_t misspelt_marker(std::string_view source, const std::vector<Directive>& directives) {
  for (clc::Scanner scanner(source); const auto piece = scanner.next();)
    if (is_near_miss(*piece) &&
        !std::ranges::binary_search(directives, piece->line, {}, &Directive::line))
      return piece->line;
  return 0;
}

} // namespace cldbg
