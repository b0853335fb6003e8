#pragma once

#include <string_view>

namespace cldbg::known {

constexpr std::string_view small_letters = "abcdefghijklmnopqrstuvwxyz";

// Like trim, but also for the other spaces of Unicode, which text pasted from a web page holds.
std::string_view trim_spaces(std::string_view text);

// Removes the longest start of TEXT that is made of LETTERS, and returns it.
std::string_view take_span(std::string_view& text, std::string_view letters);

} // namespace cldbg::known
