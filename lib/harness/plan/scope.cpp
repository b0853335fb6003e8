#include "lib/harness/plan/scope.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/scanner.hpp"

#include <cctype>
#include <utility>
#include <vector>

namespace cldbg {
namespace {

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// The code before LINE, with a space for each comment and literal, and no preprocessor lines.
std::string code_before(std::string_view source, std::size_t line) {
  std::string code;
  bool in_directive = false;
  for (clc::Scanner scanner(source); const auto piece = scanner.next();) {
    if (piece->line >= line)
      break;
    const char letter = piece->text.size() == 1 ? piece->text[0] : ' ';
    if (letter == '#')
      in_directive = true;
    else if (letter == '\n')
      in_directive = false;
    code += in_directive ? ' ' : letter;
  }
  return code;
}

} // namespace

std::set<std::string> names_in_scope(std::string_view source, std::size_t line) {
  const std::string code = code_before(source, line);
  std::vector<std::set<std::string>> blocks(1);
  std::set<std::string> header; // In parentheses: they go with the statement or block that follows.
  int parentheses = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char letter = code[at];
    if (is_word_letter(letter)) {
      const std::size_t start = at;
      while (is_word_letter(code[at + 1]))
        ++at;
      const auto before = trim(std::string_view(code).substr(0, start));
      if (!before.ends_with('.') && !before.ends_with("->"))
        (parentheses > 0 ? header : blocks.back()).insert(code.substr(start, at + 1 - start));
    } else if (letter == '(' || letter == ')') {
      parentheses += letter == '(' ? 1 : -1;
    } else if (letter == '{' && parentheses == 0) {
      blocks.push_back(std::exchange(header, {}));
    } else if (letter == '}' && parentheses == 0 && blocks.size() > 1) {
      blocks.pop_back();
    } else if (letter == ';' && parentheses == 0) {
      header.clear();
    }
  }
  for (auto& block : blocks)
    header.merge(block);
  return header;
}

} // namespace cldbg
