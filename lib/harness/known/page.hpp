#pragma once

#include "lib/harness/known/failures.hpp"

namespace cldbg::known {

// PARAGRAPH in lines of at most WIDTH characters, as far as its words allow.
std::string wrapped(std::string_view paragraph, std::size_t width);

// The causes as Markdown: the part of docs/known-bugs.md below its introduction.
std::string format_page(const Failures& failures);

} // namespace cldbg::known
