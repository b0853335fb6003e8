#pragma once

#include "lib/export/bundle.hpp"
#include "lib/toolchains/runtimes.hpp"

namespace cldbg::exported {

// Adds a test that makes the checks of the directives in FILE, under their names. Throws Error.
void add_directive_test(Bundle& bundle, const std::filesystem::path& file,
                        const DeviceChoice& device);

} // namespace cldbg::exported
