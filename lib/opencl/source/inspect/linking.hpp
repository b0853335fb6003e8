#pragma once

#include "lib/base/support/files.hpp"
#include "lib/opencl/source/exchange.hpp"

namespace cldbg {

// The request's units as one text. What they declare alike, as from a shared header, stands once.
// A type or a static name that two of them use for different things is renamed in the later one.
// Throws Unanswered, or Error if they do not make one program even so.
SourceView view_of_linked(const InspectRequest& request, const fs::path& scratch);

} // namespace cldbg
