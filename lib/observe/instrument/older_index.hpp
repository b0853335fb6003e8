#pragma once

#include "lib/observe/recording/recording.hpp"

namespace cldbg::instrument {

// Gives the program of a recording of version 2 what later versions store: the declared types, the
// loops and the scopes at closing braces. It has the text, so the walk can find them again. Its
// entries keep their ids, which its events name.
void complete_older_index(recording::Program& program);

} // namespace cldbg::instrument
