#pragma once

#include <string>
#include <string_view>

namespace cldbg {

// Whether the text is valid UTF-8, with no control character but tab and newline.
bool is_printable(std::string_view text);

// The text with each byte that is not printable spelt \xNN: fit for XML, JSON and a terminal.
std::string printable(std::string_view text);

} // namespace cldbg
