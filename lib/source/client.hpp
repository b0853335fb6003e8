#pragma once

#include "lib/source/info.hpp"

#include <filesystem>

namespace cldbg {

// Reads FILE with cldbg-inspect. Of the build options (one word each), -D, -U, -I and -cl-std
// count, and files beside FILE can be included. Throws Error if it cannot be read; faults in the
// text are in SourceInfo::errors.
SourceInfo inspect_source(const std::filesystem::path& file,
                          const std::vector<std::string>& build_options);

} // namespace cldbg
