#include "lib/plan/spelling.hpp"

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
bool is_near_miss(std::string_view line) {
  const auto start = std::min(line.find("//"), line.find("/*"));
  if (start == std::string_view::npos || std::ranges::count(line.substr(0, start), '"') % 2 == 1)
    return false;
  const auto comment = trim(line.substr(start + 2));
  if (line[start + 1] == '*')
    return resembles_directive(comment);
  if (comment.starts_with("cldbg:") || comment.starts_with("//"))
    return false; // Switched off, by /* */ around it or by a second //.
  const auto second = trim(line.substr(0, start)).empty() ? comment.npos : comment.find("//");
  return resembles_directive(comment) ||
         (second != comment.npos && resembles_directive(comment.substr(second + 2)));
}

} // namespace

std::size_t misspelt_marker(std::string_view source, const std::vector<Directive>& directives) {
  std::size_t number = 0;
  for (const auto line : split(source, '\n'))
    if (!std::ranges::binary_search(directives, ++number, {}, &Directive::line) &&
        is_near_miss(line))
      return number;
  return 0;
}

} // namespace cldbg
