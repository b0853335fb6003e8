// Recorded values as people read them.
#pragma once

#include "lib/observe/recording/playback.hpp"

namespace cldbg::recording {

// "7", "{x = 1, next = &nodes[2]}", "{1, <unwritten>}". VALUE holds one or more of TYPE. A long one
// ends in "...".
std::string format_value(const Playback& playback, Id type, const Value& value);

// The variable's present value.
std::string format_variable(const Playback& playback, Id region);

// "&tile[2][3]", "0", or the address if it leads into no region.
std::string format_pointer(const Program& program, const Pointer& pointer, std::uint64_t address);

// What the event changes, as C would name it: "sum", "out[8..11]", "*(float*)&bytes[16]".
std::string format_target(const Program& program, const Event& event);

} // namespace cldbg::recording
