#include "lib/opencl/clc/parser.hpp"

#include "lib/base/support/error.hpp"
#include "lib/opencl/clc/operators.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::clc {
namespace {

// Whether the token has no side effect, and can stand both in a kernel and in a directive.
bool is_plain(std::string_view token) {
  if (token.empty() || !std::ranges::all_of(token, [](char c) { return c >= ' ' && c <= '~'; }))
    return false;
  if (token[0] == '\'' || is_identifier(token) || is_number_token(token))
    return token[0] == '\'' || token.find('$') == token.npos;
  const bool is_punctuation = token.size() == 1 && token.find_first_of("()[].?:!~") == 0;
  return is_punctuation || token == "->" || find_binary_operator(token);
}

Tokens plain_tokens(std::string_view text) {
  if (text.size() > max_expression_length)
    throw Error(fmt::format("it is longer than {} characters", max_expression_length));
  Tokens tokens;
  std::string open;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t", at)) != text.npos;) {
    const std::string_view rest = text.substr(at), token = rest.substr(0, token_length(rest));
    if (!is_plain(token) || rest.starts_with("//") || rest.starts_with("/*"))
      throw Error(
          fmt::format("character {} is no part of an expression without side effects", at + 1));
    if (token == "(" || token == "[")
      open += token == "(" ? ')' : ']';
    if (token == ")" || token == "]") {
      if (!open.ends_with(token))
        throw Error(fmt::format("character {} closes nothing", at + 1));
      open.pop_back();
    }
    tokens.emplace_back(token);
    at += token.size();
  }
  if (!open.empty())
    throw Error(fmt::format("a '{}' is missing", open.back()));
  if (tokens.empty())
    throw Error("it is empty");
  return tokens;
}

bool is_scalar_with_truth(const Expression& node, bool truth) {
  return node.is_number() && !node.type().is_vector() && node.value.lanes[0].is_zero() != truth;
}

// Whether the operand that comes after EARLIER ones may never be evaluated.
bool may_be_skipped(const Syntax& node, const Expressions& earlier) {
  if (earlier.empty())
    return node.word == "sizeof" || node.word == "vec_step" ||
           (node.form == Form::unary && node.word == "&");
  if (node.form == Form::conditional)
    return is_scalar_with_truth(*earlier[0], earlier.size() == 2);
  return (node.word == "&&" || node.word == "||") &&
         is_scalar_with_truth(*earlier[0], node.word == "||");
}

ExpressionPtr build(const Syntax& node, const Scope& scope) {
  if (node.form == Form::variable) {
    if (auto named = scope(node.word))
      return named;
    throw Invalid("'" + node.word + "' is not a variable");
  }
  Expressions operands;
  for (const Syntax& operand : node.operands) {
    try {
      operands.push_back(build(operand, scope));
    } catch (const Undefined& undefined) {
      // An undefined operand does no harm if && or ?: skips it. The model evaluates every operand,
      // so it cannot tell, and leaves the expression to the device.
      if (may_be_skipped(node, operands))
        throw Invalid(undefined.what());
      throw;
    }
  }
  if (node.form != Form::vector_literal || operands.size() > 1)
    return make(node.form, node.word, operands);
  if (operands[0]->is_number() && operands[0]->type().is_bool())
    throw Invalid("this is both a cast and a literal");
  return make(Form::cast, node.word, operands);
}

} // namespace

ExpressionPtr parse_expression(const std::string& text, const Scope& scope) {
  return build(parse_syntax(plain_tokens(text), [](const std::string&) { return false; }), scope);
}

Expressions named_variables(const std::string& text, const Scope& scope) {
  Expressions variables;
  for (const auto& token : plain_tokens(text))
    if (auto named = scope(token))
      variables.push_back(std::move(named));
  return variables;
}

} // namespace cldbg::clc
