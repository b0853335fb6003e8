#include "lib/launch/comments.hpp"

#include "lib/clc/scanner.hpp"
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
  for (clc::Scanner scanner(source); const auto piece = scanner.next();) {
    if (!piece->is_line_comment())
      continue;
    const std::string text = comment_text(piece->text);
    if (!text.starts_with(marker))
      continue;
    const auto rest = trim(std::string_view(text).substr(marker.size()));
    const auto verb = rest.substr(0, rest.find_first_of(" \t"));
    directives.push_back({piece->line, std::string(verb),
                          std::string(trim(rest.substr(verb.size()))), piece->follows_code});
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
