#pragma once

#include "lib/known/failures.hpp"

namespace cldbg::known {

// The causes as Markdown: the part of docs/known-bugs.md below its introduction.
std::string format_page(const Failures& failures);

} // namespace cldbg::known
