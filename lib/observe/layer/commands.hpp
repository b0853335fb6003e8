// What the program's commands do to its buffers, and the mistakes that follow from that.
#pragma once

#include "lib/observe/layer/calls.hpp"

namespace cldbg::layer {

// Takes note of a call that has succeeded, and passes its mistakes to REPORT.
void follow_call(const Call& call, void (*report)(Mistake));

// The first byte of each stretch of BUFFER that nothing has written, and the byte after its last.
using Stretches = std::map<std::size_t, std::size_t>;
Stretches unwritten_bytes(cl_mem buffer);

} // namespace cldbg::layer
