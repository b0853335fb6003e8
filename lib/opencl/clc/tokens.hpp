#pragma once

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

// Throws Invalid.
Tokens tokenize(std::string_view text);

bool is_identifier(std::string_view token);
bool is_number_token(std::string_view token);
// "=", "+=" and their kin.
bool is_assignment(std::string_view token);

} // namespace cldbg::clc
