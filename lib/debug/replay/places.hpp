// The places of a recording, as "cldbg debug" lets a user name them.
#pragma once

#include "lib/observe/recording/recording.hpp"

#include <filesystem>

namespace cldbg::replay {

// The statement or closing brace that a breakpoint stops at, or none. WHERE is as --break takes it.
recording::Id site_of_breakpoint(const recording::Program& program, std::string_view where);
// Empty if it has none.
std::string condition_of_breakpoint(std::string_view where);

// The program was recorded from COPY, a captured launch's file. Wherever that has the text of one
// of the user's files, as the debug layer would find them, this names the user's file and line.
void name_users_files(recording::Program& program, const std::filesystem::path& copy);

} // namespace cldbg::replay
