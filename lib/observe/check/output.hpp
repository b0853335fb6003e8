// What "cldbg run --check" prints.
#pragma once

#include "lib/observe/check/passes.hpp"

namespace cldbg::checks {

// DEBUG_WORDS start each "cldbg debug" command: they name the device, and any file.
std::string report_text(const Report& report, const std::vector<std::string>& debug_words);

// The document of "cldbg run --json", with the key "check".
std::string report_json(const Report& report, const std::vector<std::string>& debug_words,
                        const std::string& file);

} // namespace cldbg::checks
