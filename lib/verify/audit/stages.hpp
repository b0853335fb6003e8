// At which stage of PoCL's compiler a variable or a line was lost. PoCL keeps the bitcode that
// Clang made, and the bitcode that its own passes made of that; the object comes last.
#pragma once

#include "lib/verify/audit/check.hpp"

namespace cldbg::audit {

constexpr std::array<std::string_view, 3> stage_names = {"Clang's front end", "PoCL's passes",
                                                         "code generation"};

// Fills in Check::lost for the runtime's losses. It does nothing on another runtime.
void name_stages(const Accounts& accounts, std::vector<Check>& checks);

} // namespace cldbg::audit
