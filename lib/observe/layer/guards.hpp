// The runner puts guard bytes behind each buffer, which a debugger must not show as part of it.
// So the debug layer offers a function, in the way of an OpenCL extension, that takes the true
// size.
#pragma once

#include "lib/host/cldbg_host.h"

#include <cstddef>

namespace cldbg {

constexpr const char* declare_size_name = "cldbgDeclareBufferSize";
using DeclareSize = void (*)(cl_mem buffer, std::size_t bytes);

} // namespace cldbg
