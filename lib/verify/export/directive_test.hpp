#pragma once

#include "lib/opencl/toolchains/runtimes.hpp"
#include "lib/verify/export/bundle.hpp"

namespace cldbg::exported {

// Adds a test that makes the checks of the directives in FILE, under their names. Throws Error.
void add_directive_test(Bundle& bundle, const std::filesystem::path& file,
                        const DeviceChoice& device);

} // namespace cldbg::exported
