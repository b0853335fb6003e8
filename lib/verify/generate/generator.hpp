#pragma once

#include "lib/verify/generate/program.hpp"

#include <cstdint>

namespace cldbg::generate {

// A kernel in OpenCL C 1.2 with control flow, helpers, aggregates, pointers and barriers. Its
// result is defined, and the same on every little-endian device. A seed gives the same program
// everywhere.
Program generate_program(std::uint64_t seed);

} // namespace cldbg::generate
