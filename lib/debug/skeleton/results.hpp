// Where gdb looks for the value that a function has returned, by the System V ABI for x86-64.
#pragma once

#include "lib/opencl/source/info.hpp"

namespace cldbg::skeleton {

// In registers, the first word goes to rax or to xmm0, and the second to the next free register of
// its own class. In memory, rax has the value's address.
enum class Passing { in_memory, integer_first, floating_first };

Passing passing_of(const SourceType& type);

} // namespace cldbg::skeleton
