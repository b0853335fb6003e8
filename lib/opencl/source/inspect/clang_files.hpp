// The files that belong to the libclang that this program has loaded. Both throw Error.
#pragma once

#include "lib/base/support/files.hpp"

namespace cldbg {

// The folder of the header that declares float4 and its kin.
fs::path clang_headers();

// The compiler's own program. libclang cannot print what its preprocessor makes of a source.
fs::path clang_program();

} // namespace cldbg
