#include "lib/opencl/clc/tokens.hpp"

#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/scanner.hpp"
#include "lib/opencl/clc/value.hpp"

#include <algorithm>
#include <cctype>

namespace cldbg::clc {
namespace {

constexpr std::string_view assignments[] = {
    "<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "="};
constexpr std::string_view long_punctuators[] = {
    "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "##", "::"};
constexpr std::string_view short_punctuators = "()[]{}.,;?:!~+-*/%<>&|^#@";

bool is_word_character(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) || letter == '_' || letter == '$' || code >= 0x80;
}

// A word, or a number with its point and the sign of its exponent.
std::size_t word_length(std::string_view text) {
  const bool is_number = is_number_token(text);
  std::size_t end = 1;
  for (; end < text.size(); ++end) {
    const bool follows_exponent = std::string_view("eEpP").find(text[end - 1]) != text.npos;
    const bool is_sign = text[end] == '+' || text[end] == '-';
    const bool continues_number = text[end] == '.' || (follows_exponent && is_sign);
    if (!is_word_character(text[end]) && !(is_number && continues_number))
      break;
  }
  return end;
}

std::size_t quoted_length(std::string_view text) {
  // The scanner ends an unclosed literal with its line, and so takes in a letter that follows.
  const std::string line = std::string(text.substr(0, text.find('\n'))) + ' ';
  const std::size_t length = Scanner(line).next()->text.size();
  return length < line.size() ? length : 0;
}

} // namespace

std::size_t token_length(std::string_view text) {
  if (is_number_token(text) || is_word_character(text[0]))
    return word_length(text);
  if (text[0] == '\'' || text[0] == '"')
    return quoted_length(text);
  std::size_t length = short_punctuators.find(text[0]) != text.npos;
  const auto consider = [&](std::string_view punctuator) {
    if (text.starts_with(punctuator))
      length = std::max(length, punctuator.size());
  };
  std::ranges::for_each(assignments, consider);
  std::ranges::for_each(long_punctuators, consider);
  return length;
}

Tokens tokenize(std::string_view text) {
  Tokens tokens;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != text.npos;) {
    const std::size_t length = token_length(text.substr(at));
    if (length == 0)
      throw Invalid("there is a syntax error at " + excerpt(text.substr(at)));
    tokens.emplace_back(text.substr(at, length));
    at += length;
  }
  return tokens;
}

void for_each_token(std::string_view source, const std::function<void(const SourceToken&)>& visit) {
  std::string code; // Of one logical line: without splices, and with a blank for each comment.
  std::vector<std::size_t> lines; // Of each of its letters.
  const auto finish_line = [&] {
    const bool in_directive = trim(code).starts_with('#');
    for (std::size_t at = 0; (at = code.find_first_not_of(' ', at)) != code.npos;) {
      const std::string_view rest = std::string_view(code).substr(at);
      const std::size_t length = std::max<std::size_t>(token_length(rest), 1);
      visit({rest.substr(0, length), lines[at], in_directive});
      at += length;
    }
    code.clear();
    lines.clear();
  };
  for (Scanner scanner(source); const auto piece = scanner.next();) {
    if (piece->text == "\n")
      finish_line();
    else if (!piece->is_splice())
      code += piece->is_code() ? piece->text : " ";
    lines.resize(code.size(), piece->line);
  }
  finish_line();
}

bool is_identifier(std::string_view token) {
  return !token.empty() && is_word_character(token[0]) && token[0] != '$' &&
         !is_number_token(token);
}

bool is_number_token(std::string_view token) {
  const std::size_t first = token.starts_with('.');
  return first < token.size() && std::isdigit(static_cast<unsigned char>(token[first]));
}

bool is_assignment(std::string_view token) {
  return std::ranges::count(assignments, token) > 0;
}

} // namespace cldbg::clc
