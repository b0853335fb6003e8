// Changes to a program's bitcode, for Oclgrind's check of uninitialised values.
//
// That check misreads the mask of LLVM's shufflevector: it crashes at a lane that is left
// undefined, as when a float3 is stored, and takes one of the higher lanes for undefined. So such
// shuffles are made of single lanes, and an undefined lane becomes zero.
//
// It trusts an atomic store, which Clang cannot make for this target. So the volatile store in
// __cldbg_known (lib/observe/instrument/checked.cl) becomes one.
#pragma once

#include <string>
#include <string_view>

namespace cldbg::checks {

std::string adapted_assembly(std::string_view assembly);

// CLANG must be able to read BITCODE. Throws Error.
std::string adapted_bitcode(const std::string& bitcode, const std::string& clang);

} // namespace cldbg::checks
