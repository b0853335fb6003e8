// The user's own program, which "cldbg debug" and "cldbg capture" run under a layer.
#pragma once

#include "lib/base/process/process.hpp"

namespace cldbg {

// Set for --refuse-binaries.
constexpr const char* refuse_binaries_variable = "CLDBG_REFUSE_BINARIES";
constexpr const char* refuse_binaries_help =
    "Reject the binaries that the program has cached, so that it builds from source";

// Removes "--" and what follows from WORDS, and returns the latter.
std::vector<std::string> take_guest(std::vector<std::string>& words);

// The same command with a binary first, which gdb needs: a script's interpreter comes before it.
std::vector<std::string> executable_words(std::vector<std::string> words);

// The variables that load LAYER, a file of the tools folder, into a program and its children.
// lib/debug/gdb/cldbg_gdb/core/settings.py does the same for "cldbg debug".
Environment layer_environment(const std::string& layer);

} // namespace cldbg
