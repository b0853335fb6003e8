// The places of a recording, as "cldbg debug" lets a user name them.
#pragma once

#include "lib/recording/recording.hpp"

#include <filesystem>

namespace cldbg::replay {

// Whether one of the program's functions has the place. WHERE is as --break takes it.
bool has_place(const recording::Program& program, std::string_view where);

// The program was recorded from COPY, a captured launch's file. Wherever that has the text of one
// of the user's files, as the debug layer would find them, this names the user's file and line.
void name_users_files(recording::Program& program, const std::filesystem::path& copy);

} // namespace cldbg::replay
