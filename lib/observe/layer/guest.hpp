// The user's own program, which "cldbg debug" and "cldbg capture" run under a layer.
#pragma once

#include "lib/base/process/process.hpp"

namespace cldbg {

// Set for --refuse-binaries.
constexpr const char* refuse_binaries_variable = "CLDBG_REFUSE_BINARIES";
constexpr const char* refuse_binaries_help =
    "Reject the binaries that the program has cached, so that it builds from source";

// Set for the --launch of "cldbg debug".
constexpr const char* chosen_launch_variable = "CLDBG_LAUNCH";

// Removes "--" and what follows from WORDS, and returns the latter.
std::vector<std::string> take_guest(std::vector<std::string>& words);

// The same command with a binary first, which gdb needs: a script's interpreter comes before it.
std::vector<std::string> executable_words(std::vector<std::string> words);

// The variables that load LAYER, a file of the tools folder, into a program and its children.
// OTHERS is the user's own list of layers.
Environment layer_environment(const std::string& layer, const std::string& others);

// The variables under which every runtime takes one work-item at a time. A loader may start a
// runtime before it loads any layer, so the program must start with them. Further variables keep
// the values that this process has for them.
Environment serial_environment();

// In a program under the debug layer, all the variables that it would have alone.
Environment environment_without_debugger();

} // namespace cldbg
