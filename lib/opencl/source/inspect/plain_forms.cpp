#include "lib/opencl/source/inspect/plain_forms.hpp"

#include "lib/opencl/clc/scanner.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

namespace cldbg {
namespace {

// The names and the single signs of the text, and a quote for each string.
std::vector<Token> words_and_signs(std::string_view text) {
  const auto is_letter = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_';
  };
  std::vector<Token> tokens;
  for (clc::Scanner scanner(text); const auto piece = scanner.next();) {
    const auto offset = static_cast<unsigned>(piece->offset);
    const char first = piece->text[0];
    if (piece->kind != CLDBG_PIECE_CODE && first != '"')
      continue;
    if (!tokens.empty() && tokens.back().end() == offset && is_letter(first) &&
        is_letter(tokens.back().text.back()))
      tokens.back().text =
          text.substr(tokens.back().offset, tokens.back().text.size() + piece->text.size());
    else if (!std::isspace(static_cast<unsigned char>(first)))
      tokens.push_back({text.substr(offset, first == '"' ? 1 : piece->text.size()), offset});
  }
  return tokens;
}

void blank_out(std::string& text, const Token& token) {
  text.replace(token.offset, token.text.size(), token.text.size(), ' ');
}

// A compiler calls a pure function fewer times than the source does, and trusts it to write
// nothing.
std::string without_promises(const std::string& text) {
  std::string plain = text;
  int depth = -1; // Within an attribute's parentheses.
  for (const Token& token : words_and_signs(text)) {
    const std::string_view word = token.text;
    if (word == "__attribute__" || word == "__attribute")
      depth = 0;
    else if (depth >= 0 && (depth += (word == "(") - (word == ")")) == 0)
      depth = -1;
    const bool is_promise = word == "pure" || word == "__pure__" || word == "const" ||
                            word == "__const__" || word == "__const";
    if ((depth == 2 && is_promise) || word == "__extension__")
      blank_out(plain, token);
  }
  return plain;
}

std::vector<CXCursor> expressions_in(CXCursor cursor) {
  std::vector<CXCursor> parts = children_of(cursor);
  std::erase_if(parts, [](CXCursor part) { return !clang_isExpression(part.kind); });
  return parts;
}

// Those that lie in no other. The first operand of each decides which of the others counts.
std::vector<CXCursor> outermost_selections(const TranslationUnit& unit) {
  std::vector<CXCursor> found;
  for (const CXCursor declaration : children_of(unit.root()))
    if (is_users(declaration))
      for_each_descendant(declaration, [&](CXCursor it) {
        if (it.kind != CXCursor_GenericSelectionExpr && it.kind != CXCursor_UnexposedExpr)
          return;
        const Span span = span_of(it);
        const auto tokens = unit.tokens(span);
        const bool selects =
            tokens.size() > 1 &&
            (it.kind == CXCursor_GenericSelectionExpr
                 ? tokens[0].text == "_Generic"
                 : tokens[0].text == "__builtin_choose_expr" && expressions_in(it).size() == 3);
        if (selects && (found.empty() || span_of(found.back()).end <= span.begin))
          found.push_back(it);
      });
  return found;
}

// libclang does not tell which association is chosen. So each selection becomes
//
//   _Generic(_Generic(a, int: 1, default: 2), default: _Generic(a, int: b, default: c))
//
// which means the same, and whose first operand is a constant with the answer.
std::string with_numbered_choices(const TranslationUnit& unit,
                                  const std::vector<CXCursor>& selections) {
  std::string text;
  unsigned copied = 0;
  for (const CXCursor selection : selections) {
    const Span whole = span_of(selection);
    const std::vector<CXCursor> operands = expressions_in(selection);
    text.append(unit.text({copied, whole.begin})).append("_Generic(");
    copied = whole.begin;
    for (std::size_t at = 1; at < operands.size(); ++at) {
      const Span operand = span_of(operands[at]);
      text.append(unit.text({copied, operand.begin})).append(std::to_string(at));
      copied = operand.end;
    }
    text.append(unit.text({copied, whole.end}))
        .append(", default: ")
        .append(unit.text(whole))
        .append(")");
    copied = whole.end;
  }
  return text.append(unit.text().substr(copied));
}

// Nothing if it has none, or if one cannot be decided.
std::optional<std::string> without_outermost_selections(const std::string& text,
                                                        const Dialect& dialect) {
  if (text.find("_Generic") == text.npos && text.find("__builtin_choose_expr") == text.npos)
    return std::nullopt;
  const TranslationUnit unit(text, dialect);
  const std::vector<CXCursor> selections = outermost_selections(unit);
  if (selections.empty() || !unit.errors().empty())
    return std::nullopt;
  const TranslationUnit probe(with_numbered_choices(unit, selections), dialect);
  const std::vector<CXCursor> numbered = outermost_selections(probe);
  if (numbered.size() != selections.size() || !probe.errors().empty())
    return std::nullopt;
  std::string plain = text;
  for (std::size_t at = 0; at < selections.size(); ++at) {
    const auto number = integer_value(expressions_in(numbered[at]).at(0));
    if (!number)
      return std::nullopt;
    const Span chosen = span_of(expressions_in(selections[at]).at(*number));
    const auto tokens = unit.tokens(span_of(selections[at]));
    for (const Token& token : tokens)
      if (&token != &tokens[1] && &token != &tokens.back() &&
          (token.offset < chosen.begin || token.offset >= chosen.end))
        blank_out(plain, token);
  }
  return plain;
}

} // namespace

std::string with_plain_forms(std::string text, const Dialect& dialect) {
  text = without_promises(text);
  while (auto plainer = without_outermost_selections(text, dialect))
    text = std::move(*plainer);
  return text;
}

bool has_asm_keyword(std::string_view text) {
  if (text.find("asm") == text.npos)
    return false;
  const std::vector<Token> tokens = words_and_signs(text);
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at)
    if (tokens[at].text == "asm" && (tokens[at + 1].text.find("volatile") != text.npos ||
                                     (tokens[at + 1].text == "(" && tokens[at + 2].text == "\"")))
      return true;
  return false;
}

} // namespace cldbg
