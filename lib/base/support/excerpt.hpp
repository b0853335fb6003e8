#pragma once

#include <string>
#include <string_view>

namespace cldbg {

// The start of a user's text, short and printable, for a message.
std::string excerpt(std::string_view text);

} // namespace cldbg
