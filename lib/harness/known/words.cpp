#include "lib/harness/known/words.hpp"

#include "lib/base/support/text.hpp"

namespace cldbg::known {

std::string_view trim_spaces(std::string_view text) {
  constexpr std::string_view spaces[] = {
      "\xc2\x85", "\u00a0", "\u1680", "\u180e", "\u2000", "\u2001", "\u2002", "\u2003",
      "\u2004",   "\u2005", "\u2006", "\u2007", "\u2008", "\u2009", "\u200a", "\u200b",
      "\u2028",   "\u2029", "\u202f", "\u205f", "\u2060", "\u3000", "\ufeff"};
  const auto is_ascii = [](char letter) { return static_cast<unsigned char>(letter) < 0x80; };
  for (std::size_t before = 0; before != text.size();) {
    text = trim(text);
    before = text.size();
    if (text.empty() || (is_ascii(text.front()) && is_ascii(text.back())))
      break;
    for (const auto space : spaces) {
      if (text.starts_with(space))
        text.remove_prefix(space.size());
      if (text.ends_with(space))
        text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string_view take_span(std::string_view& text, std::string_view letters) {
  const auto span = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(span.size());
  return span;
}

} // namespace cldbg::known
