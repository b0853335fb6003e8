#pragma once

#include "lib/debug/replay/memory.hpp"

namespace cldbg::replay {

// The registers of x86-64 in gdb's order, up to xmm1. Only those are defined that give the frame,
// or the result of a function that has just returned.
Value registers_at(const Timeline& timeline, Memory& memory, Moment moment);

} // namespace cldbg::replay
