#include "lib/launch/comments.hpp"

#include "lib/support/error.hpp"
#include "lib/support/text.hpp"

#include <algorithm>
#include <cctype>

namespace cldbg {
namespace {

constexpr std::string_view marker = "cldbg:";

bool is_blank(char letter) {
  return std::isspace(static_cast<unsigned char>(letter)) != 0;
}

// The length of the string, character or // comment at the start of TEXT, which CLOSER ends.
std::size_t length_until(std::string_view text, char closer) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '\n')
      return at;
    if (text[at] == closer)
      return at + 1;
    if (text[at] == '\\' && (closer != '\n' || text.substr(at + 1).starts_with('\n')))
      ++at;
  }
  return text.size();
}

std::string comment_text(std::string_view comment) {
  std::string text;
  for (auto line : split(comment, '\n')) {
    const bool continued = line.ends_with('\\') && line.end() != comment.end();
    line = trim(line.substr(0, line.size() - continued));
    line = trim(line.substr(std::min(line.find_first_not_of('/'), line.size())));
    text.append(text.empty() ? "" : " ").append(line);
  }
  return text;
}

} // namespace

std::vector<Directive> scan_directives(std::string_view source) {
  std::vector<Directive> directives;
  std::size_t line = 1;
  std::size_t last_code_line = 0;
  while (!source.empty()) {
    std::size_t length = 1;
    if (source.starts_with("//")) {
      length = length_until(source, '\n');
      if (const auto text = comment_text(source.substr(0, length)); text.starts_with(marker)) {
        const auto rest = trim(std::string_view(text).substr(marker.size()));
        const auto verb = rest.substr(0, rest.find_first_of(" \t"));
        directives.push_back({line, std::string(verb), std::string(trim(rest.substr(verb.size()))),
                              last_code_line == line});
      }
    } else if (source.starts_with("/*")) {
      length = std::min(source.find("*/", 2), source.size() - 2) + 2;
    } else if (!is_blank(source[0])) {
      last_code_line = line;
      if (source[0] == '"' || source[0] == '\'')
        length = length_until(source, source[0]);
    }
    line += std::count(source.begin(), source.begin() + length, '\n');
    source.remove_prefix(length);
  }
  return directives;
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (!quote && is_blank(letter)) {
      in_word = false;
      continue;
    }
    if (!in_word)
      words.emplace_back();
    in_word = true;
    const bool escapes =
        letter == '\\' && at + 1 < text.size() &&
        (!quote || (quote == '"' && (text[at + 1] == '"' || text[at + 1] == '\\')));
    if (escapes)
      words.back() += text[++at];
    else if (quote && letter == quote)
      quote = 0;
    else if (!quote && (letter == '"' || letter == '\''))
      quote = letter;
    else
      words.back() += letter;
  }
  if (quote)
    throw Error(std::string("a closing ") + quote + " is missing");
  return words;
}

} // namespace cldbg
