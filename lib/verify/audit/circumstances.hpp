// What a signature may ask about a finding, besides its kind. docs/audit.md explains each word.
#pragma once

#include "lib/verify/audit/check.hpp"

namespace cldbg::audit {

using Circumstance = bool (*)(const Accounts&, const Check&);

// Null if WORD names none.
Circumstance find_circumstance(std::string_view word);

} // namespace cldbg::audit
