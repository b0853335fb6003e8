#include "lib/harness/plan/scope.hpp"

#include "lib/opencl/clc/tokens.hpp"

#include <utility>
#include <vector>

namespace cldbg {

std::set<std::string> names_in_scope(std::string_view source, std::size_t line) {
  std::vector<std::set<std::string>> blocks(1);
  std::set<std::string> header; // In parentheses: they go with the statement or block that follows.
  int parentheses = 0;
  bool names_member = false;
  clc::for_each_token(source, [&](const clc::SourceToken& token) {
    if (token.line >= line || token.in_directive)
      return;
    const std::string_view text = token.text;
    if (clc::is_identifier(text) && !names_member) {
      (parentheses > 0 ? header : blocks.back()).emplace(text);
    } else if (text == "(" || text == ")") {
      parentheses += text == "(" ? 1 : -1;
    } else if (text == "{" && parentheses == 0) {
      blocks.push_back(std::exchange(header, {}));
    } else if (text == "}" && parentheses == 0 && blocks.size() > 1) {
      blocks.pop_back();
    } else if (text == ";" && parentheses == 0) {
      header.clear();
    }
    names_member = text == "." || text == "->";
  });
  for (auto& block : blocks)
    header.merge(block);
  return header;
}

} // namespace cldbg
