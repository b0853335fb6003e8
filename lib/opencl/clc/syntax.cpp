#include "lib/opencl/clc/syntax.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/opencl/clc/operators.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::clc {
namespace {

template <typename... Operands>
Syntax syntax_of(Form form, std::string word, Operands... operands) {
  Syntax node{form, std::move(word), {}};
  (node.operands.push_back(std::move(operands)), ...);
  return node;
}

bool is_tag_keyword(std::string_view word) {
  return word == "struct" || word == "union" || word == "enum";
}

bool is_type_keyword(std::string_view word) {
  return is_qualifier(word) || is_tag_keyword(word) || word == "void" || find_type(word);
}

// GDB's 'name'. One letter in quotes is a character.
bool is_quoted_name(std::string_view token) {
  return token.size() > 3 && token[0] == '\'' && is_identifier(token.substr(1));
}

class Grammar {
public:
  Grammar(const Tokens& tokens, const NameTest& is_typedef, const NameTest& is_vector_type)
      : tokens_(tokens), is_typedef_(is_typedef), is_vector_type_(is_vector_type) {}

  Syntax whole() {
    Syntax result = binary(comma_precedence);
    expect("");
    return result;
  }

private:
  const std::string& peek(std::size_t ahead = 0) const {
    static const std::string end;
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : end;
  }

  const std::string& take() {
    const std::string& token = peek();
    ++at_;
    return token;
  }

  bool accept(std::string_view token) {
    const bool found = peek() == token;
    at_ += found;
    return found;
  }

  [[noreturn]] void fail() const {
    if (peek().empty())
      throw Invalid("the expression ends too early");
    throw Invalid("there is a syntax error at " + excerpt(peek()));
  }

  void expect(std::string_view token) {
    if (!accept(token))
      fail();
  }

  const std::string& identifier() {
    if (!is_identifier(peek()))
      fail();
    return take();
  }

  // Assignments share the level of "?:", as both group from the right.
  Syntax binary(int least_precedence) {
    Syntax left = unary();
    for (;;) {
      const BinaryOperator* op = find_binary_operator(peek());
      if (op && op->precedence >= least_precedence) {
        const std::string word = take();
        left = syntax_of(Form::binary, word, std::move(left), binary(op->precedence + 1));
      } else if (least_precedence <= shift_precedence + 1 && accept("@")) {
        left = syntax_of(Form::repetition, "@", std::move(left), nested(shift_precedence + 1));
      } else if (least_precedence <= conditional_precedence && accept("?")) {
        Syntax chosen = nested(comma_precedence);
        expect(":");
        left = syntax_of(Form::conditional, "?:", std::move(left), std::move(chosen),
                         nested(conditional_precedence));
      } else if (least_precedence <= conditional_precedence && is_assignment(peek())) {
        const std::string word = take();
        left = syntax_of(Form::assignment, word, std::move(left), nested(conditional_precedence));
      } else {
        return left;
      }
    }
  }

  Syntax nested(int least_precedence) {
    if (++nesting_ > max_nesting)
      throw Error(fmt::format("it is nested more than {} deep", max_nesting));
    Syntax result = binary(least_precedence);
    --nesting_;
    return result;
  }

  std::vector<Syntax> list_until(std::string_view closer) {
    std::vector<Syntax> parts;
    if (accept(closer))
      return parts;
    do
      parts.push_back(nested(conditional_precedence));
    while (accept(","));
    expect(closer);
    return parts;
  }

  bool at_type_in(std::string_view opener) const {
    if (peek() != opener)
      return false;
    const bool may_end_name = peek(2) == ")" || peek(2) == "}" || peek(2) == "*" ||
                              peek(2) == "[" || is_qualifier(peek(2)) ||
                              (peek(2) == "(" && peek(3) == "*");
    return is_type_keyword(peek(1)) ||
           (is_identifier(peek(1)) && may_end_name && is_typedef_(peek(1)));
  }

  std::string type_until(std::string_view closer) {
    ++at_;
    std::string name = take();
    while (is_identifier(peek()) || peek() == "*")
      name += " " + take();
    const bool points_to_array = accept("(");
    if (points_to_array) {
      expect("*");
      expect(")");
    }
    std::string lengths; // The innermost first.
    while (accept("[")) {
      if (!is_number_token(peek()))
        fail();
      lengths.insert(0, " [" + take() + "]");
      expect("]");
    }
    expect(closer);
    return name + lengths + (points_to_array ? " *" : "");
  }

  Syntax unary() {
    if (peek() == "++" || peek() == "--") {
      const std::string op = take();
      return syntax_of(Form::assignment, op, nested(unary_precedence));
    }
    if (peek().size() == 1 && peek().find_first_of("+-~!*&") == 0) {
      const std::string op = take();
      return syntax_of(Form::unary, op, nested(unary_precedence));
    }
    if (peek() == "sizeof" || peek() == "vec_step") {
      const std::string query = take();
      if (at_type_in("("))
        return syntax_of(Form::type_query, query + "(" + type_until(")") + ")");
      return syntax_of(Form::call, query, nested(unary_precedence));
    }
    if (at_type_in("{")) { // GDB's {TYPE} ADDRESS.
      const std::string type = type_until("}") + " *";
      return syntax_of(Form::unary, "*", syntax_of(Form::cast, type, nested(unary_precedence)));
    }
    return at_type_in("(") ? cast() : postfix(primary());
  }

  // Only the meaning of a typedef tells whether "(T)(a, b)" is a literal, or a cast of "a, b".
  Syntax cast() {
    const std::string name = type_until(")");
    const auto type = find_type(name);
    const bool is_literal = type ? type->is_vector() : is_vector_type_ && is_vector_type_(name);
    if (!is_literal || at_type_in("(") || !accept("("))
      return syntax_of(Form::cast, name, nested(unary_precedence));
    if (peek() == ")")
      fail();
    return postfix({Form::vector_literal, name, list_until(")")});
  }

  Syntax postfix(Syntax left) {
    for (;;) {
      if (accept("[")) {
        left = syntax_of(Form::subscript, "[]", std::move(left), nested(comma_precedence));
        expect("]");
      } else if (peek() == "." || peek() == "->") {
        const std::string op = take();
        left = syntax_of(Form::member, op + identifier(), std::move(left));
      } else if (peek() == "++" || peek() == "--") {
        left = syntax_of(Form::postfix, take(), std::move(left));
      } else {
        return left;
      }
    }
  }

  Syntax primary() {
    if (accept("(")) {
      Syntax inside = nested(comma_precedence);
      expect(")");
      return inside;
    }
    if (accept("{"))
      return {Form::list, "{}", list_until("}")};
    if (is_quoted_name(peek()) && peek(1) != "::") {
      const std::string& quoted = take();
      return syntax_of(Form::variable, quoted.substr(1, quoted.size() - 2));
    }
    const bool is_character = peek().starts_with('\'') && peek(1) != "::";
    if (is_number_token(peek()) || is_character || peek() == "true" || peek() == "false")
      return syntax_of(Form::literal, take());
    const bool is_debuggers = peek().find_first_of("$'\"") == 0;
    std::string name = is_debuggers ? take() : identifier();
    while (accept("::"))
      name += "::" + identifier();
    return accept("(") ? Syntax{Form::call, name, list_until(")")}
                       : syntax_of(Form::variable, name);
  }

  const Tokens& tokens_;
  const NameTest &is_typedef_, &is_vector_type_;
  std::size_t at_ = 0;
  int nesting_ = 0;
};

} // namespace

bool is_qualifier(std::string_view word) {
  static constexpr std::string_view qualifiers[] = {"const", "volatile", "restrict", "global",
                                                    "local", "constant", "private",  "generic"};
  return std::ranges::count(qualifiers, word.substr(word.starts_with("__") ? 2 : 0)) > 0;
}

Syntax parse_syntax(const Tokens& tokens, const NameTest& is_typedef,
                    const NameTest& is_vector_type) {
  if (tokens.size() > max_tokens)
    throw Error(fmt::format("it has more than {} tokens", max_tokens));
  return Grammar(tokens, is_typedef, is_vector_type).whole();
}

} // namespace cldbg::clc
