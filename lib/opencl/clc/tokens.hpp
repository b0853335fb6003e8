// The one lexer of C. scanner.hpp tells comments and literals from code, and this cuts code into
// tokens.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg::clc {

using Tokens = std::vector<std::string>;

// Of an expression, once its macros are expanded.
constexpr std::size_t max_tokens = 4000;

// The length of the token that starts the text, or zero if none does. Besides the tokens of C,
// there are a debugger's: "$name", "@" and "::".
std::size_t token_length(std::string_view text);

// The tokens of an expression. Throws Invalid.
Tokens tokenize(std::string_view text);

struct SourceToken {
  std::string_view text; // A letter that starts no token stands alone.
  std::size_t line;      // Where it starts, from 1.
  bool in_directive;     // Whether it belongs to a line of the preprocessor.
};

// Visits the tokens of a whole source, without preprocessing it. A text lasts only for its visit.
void for_each_token(std::string_view source, const std::function<void(const SourceToken&)>& visit);

bool is_identifier(std::string_view token);
bool is_number_token(std::string_view token);
// "=", "+=" and their kin.
bool is_assignment(std::string_view token);

} // namespace cldbg::clc
