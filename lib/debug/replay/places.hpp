// The places of a recording, as "cldbg debug" lets a user name them.
#pragma once

#include "lib/observe/recording/recording.hpp"
#include "lib/observe/recording/stops.hpp"

#include <filesystem>

namespace cldbg::replay {

// PLACE, with a file that the recording has if there is one. A line alone is in the kernel's file.
recording::Linespec linespec_in(const recording::Recording& recording, std::string_view place);

// The program was recorded from COPY, a captured launch's file. Wherever that has the text of one
// of the user's files, as the debug layer would find them, this names the user's file and line.
void name_users_files(recording::Program& program, const std::filesystem::path& copy);

} // namespace cldbg::replay
