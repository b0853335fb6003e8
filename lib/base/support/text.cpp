#include "lib/base/support/text.hpp"

#include "lib/base/support/error.hpp"

namespace cldbg {
namespace {

constexpr std::string_view blanks = " \t\r\n\f\v";

} // namespace

std::string normalize_text(std::string text) {
  std::size_t kept = 0;
  for (std::size_t at = text.starts_with("\xef\xbb\xbf") ? 3 : 0; at < text.size(); ++at) {
    if (text[at] != '\r')
      text[kept++] = text[at];
    else if (text[at + 1] != '\n')
      text[kept++] = '\n';
  }
  text.resize(kept);
  return text;
}

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos)
    return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string last_line(std::string_view output) {
  output = trim(output);
  return std::string(trim(output.substr(output.rfind('\n') + 1)));
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end; (end = text.find(separator)) != std::string_view::npos;
       text.remove_prefix(end + 1))
    pieces.push_back(text.substr(0, end));
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (!quote && blanks.find(letter) != blanks.npos) {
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

std::string shell_quote(std::string_view word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@%:,./";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos)
    return std::string(word);
  std::string quoted = "'";
  for (const char letter : word)
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

std::string shell_join(const std::vector<std::string>& words) {
  std::string line;
  for (const auto& word : words)
    line += (line.empty() ? "" : " ") + shell_quote(word);
  return line;
}

} // namespace cldbg
