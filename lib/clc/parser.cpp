#include "lib/clc/parser.hpp"

#include "lib/clc/operators.hpp"
#include "lib/support/error.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::clc {
namespace {

constexpr int max_nesting = 200;

bool is_word_character(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_';
}

bool is_digit(std::string_view text, std::size_t at) {
  return at < text.size() && std::isdigit(static_cast<unsigned char>(text[at]));
}

bool starts_number(std::string_view text) {
  return is_digit(text, text.starts_with('.'));
}

// A word, or a number with its point and the sign of its exponent.
std::size_t word_length(std::string_view text) {
  const bool is_number = starts_number(text);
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

// Zero if no token starts the text.
std::size_t token_length(std::string_view text) {
  if (starts_number(text) || is_word_character(text[0]))
    return word_length(text);
  if (text[0] == '\'') {
    const std::size_t end = text.find('\'', text.starts_with("'\\") ? 3 : 2);
    const bool is_plain = std::ranges::all_of(text.substr(0, end), [](char c) { return c >= ' '; });
    return end != text.npos && is_plain ? end + 1 : 0;
  }
  for (const char* refused : {"++", "--", "//", "/*"})
    if (text.starts_with(refused))
      return 0;
  if (text.size() > 1 && (find_binary_operator(text.substr(0, 2)) || text.starts_with("->")))
    return 2;
  const bool is_punctuation = std::string_view("()[].?:!~").find(text[0]) != text.npos;
  return is_punctuation || find_binary_operator(text.substr(0, 1)) ? 1 : 0;
}

std::vector<std::string> tokenize(std::string_view text) {
  if (text.size() > max_expression_length)
    throw Error(fmt::format("it is longer than {} characters", max_expression_length));
  std::vector<std::string> tokens;
  std::string open;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t", at)) != text.npos;) {
    const auto length = token_length(text.substr(at));
    if (length == 0)
      throw Error(
          fmt::format("character {} is no part of an expression without side effects", at + 1));
    if (text[at] == '(' || text[at] == '[')
      open += text[at] == '(' ? ')' : ']';
    if (text[at] == ')' || text[at] == ']') {
      if (!open.ends_with(text[at]))
        throw Error(fmt::format("character {} closes nothing", at + 1));
      open.pop_back();
    }
    tokens.emplace_back(text.substr(at, length));
    at += length;
  }
  if (!open.empty())
    throw Error(fmt::format("a '{}' is missing", open.back()));
  if (tokens.empty())
    throw Error("it is empty");
  return tokens;
}

bool is_type_word(const std::string& word) {
  const auto name = word.starts_with("__") ? word.substr(2) : word;
  for (const char* qualifier : {"volatile", "global", "constant", "private"})
    if (name == qualifier)
      return true;
  return find_type(word).has_value();
}

class Parser {
public:
  Parser(const std::string& text, const Scope& scope) : tokens_(tokenize(text)), scope_(scope) {}

  ExpressionPtr whole() {
    auto result = binary(comma_precedence);
    expect("");
    return result;
  }

private:
  const std::string& peek(std::size_t ahead = 0) const {
    static const std::string end;
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : end;
  }

  std::string take() {
    auto token = peek();
    ++at_;
    return token;
  }

  bool accept(std::string_view token) {
    const bool found = peek() == token;
    at_ += found;
    return found;
  }

  void expect(std::string_view token) {
    if (!accept(token))
      throw Invalid("'" + peek() + "' is out of place");
  }

  // An operand that may never be evaluated can be undefined without harm. The model, which
  // evaluates everything, then leaves the expression to the device.
  template <typename Parse>
  ExpressionPtr unevaluated_if(bool is_skipped, Parse parse) {
    try {
      return parse();
    } catch (const Undefined& undefined) {
      if (is_skipped)
        throw Invalid(undefined.what());
      throw;
    }
  }

  static bool is_scalar_with_truth(const Expression& node, bool truth) {
    return node.is_number() && !node.type().is_vector() && node.value.lanes[0].is_zero() != truth;
  }

  ExpressionPtr binary(int least_precedence) {
    auto left = unary();
    for (;;) {
      if (least_precedence <= conditional_precedence && accept("?")) {
        const auto chosen = unevaluated_if(is_scalar_with_truth(*left, false),
                                           [&] { return nested(comma_precedence); });
        expect(":");
        const auto other = unevaluated_if(is_scalar_with_truth(*left, true),
                                          [&] { return nested(conditional_precedence); });
        left = make(Form::conditional, "?:", {left, chosen, other});
        continue;
      }
      const BinaryOperator* op = find_binary_operator(peek());
      if (!op || op->precedence < least_precedence)
        return left;
      const auto word = take();
      const bool is_skipped = op->family == "logical" && is_scalar_with_truth(*left, word == "||");
      const auto right = unevaluated_if(is_skipped, [&] { return binary(op->precedence + 1); });
      left = make(Form::binary, word, {left, right});
    }
  }

  ExpressionPtr nested(int least_precedence) {
    if (++nesting_ > max_nesting)
      throw Error(fmt::format("it is nested more than {} deep", max_nesting));
    auto result = binary(least_precedence);
    --nesting_;
    return result;
  }

  bool at_type_name() const { return peek() == "(" && is_type_word(peek(1)); }

  std::string type_name() {
    expect("(");
    std::string name = take();
    while (is_type_word(peek()) || peek() == "*")
      name += " " + take();
    expect(")");
    return name;
  }

  ExpressionPtr unary() {
    if (peek().size() == 1 && peek().find_first_of("+-~!*&") == 0) {
      const auto op = take();
      return make(Form::unary, op,
                  {unevaluated_if(op == "&", [&] { return nested(unary_precedence); })});
    }
    if (peek() == "sizeof" || peek() == "vec_step") {
      const auto query = take();
      if (at_type_name())
        return make(Form::type_query, query + "(" + type_name() + ")");
      return make(Form::call, query,
                  {unevaluated_if(true, [&] { return nested(unary_precedence); })});
    }
    return at_type_name() ? cast() : postfix(primary());
  }

  ExpressionPtr cast() {
    const auto name = type_name();
    const auto type = find_type(name);
    if (!type || !type->is_vector() || at_type_name() || !accept("("))
      return make(Form::cast, name, {nested(unary_precedence)});
    Expressions parts;
    do
      parts.push_back(nested(conditional_precedence));
    while (accept(","));
    expect(")");
    if (parts.size() == 1 && parts[0]->is_number() && parts[0]->type().is_bool())
      throw Invalid("this is both a cast and a literal");
    return postfix(make(parts.size() == 1 ? Form::cast : Form::vector_literal, name, parts));
  }

  ExpressionPtr postfix(ExpressionPtr left) {
    for (;;) {
      if (accept("[")) {
        left = make(Form::subscript, "[]", {left, nested(comma_precedence)});
        expect("]");
      } else if (peek() == "." || peek() == "->") {
        const auto op = take();
        left = make(Form::member, op + take(), {left});
      } else {
        return left;
      }
    }
  }

  ExpressionPtr primary() {
    const auto token = take();
    if (starts_number(token) || token.starts_with('\'') || token == "true" || token == "false")
      return make(Form::literal, token);
    const bool is_call = token != "(" && accept("(");
    if (token == "(" || is_call) {
      const auto inside = nested(is_call ? conditional_precedence : comma_precedence);
      expect(")");
      return is_call ? make(Form::call, token, {inside}) : inside;
    }
    if (auto named = scope_(token))
      return named;
    throw Invalid("'" + token + "' is not a variable");
  }

  std::vector<std::string> tokens_;
  const Scope& scope_;
  std::size_t at_ = 0;
  int nesting_ = 0;
};

} // namespace

ExpressionPtr parse_expression(const std::string& text, const Scope& scope) {
  return Parser(text, scope).whole();
}

Expressions named_variables(const std::string& text, const Scope& scope) {
  Expressions variables;
  for (const auto& token : tokenize(text))
    if (auto named = scope(token))
      variables.push_back(std::move(named));
  return variables;
}

} // namespace cldbg::clc
