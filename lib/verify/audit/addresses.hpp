// Where the recording's memory lay in the debugger's run. A pointer that the debugger shows is on
// trial, so it never vouches for itself.
#pragma once

#include "lib/verify/audit/check.hpp"

#include <set>

namespace cldbg::audit {

// The runner tells where its buffers lie. Other shared memory, such as __local, lies where the
// debugger finds bytes that only that memory holds.
Addresses find_addresses(const Accounts& accounts);

// The shared regions that the group changes.
std::set<Id> written_regions(const Recording& recording);

// Judges the pointer in VARIABLE, whose address is not known, by the bytes that the debugger has
// FOUND behind it.
Agreement compare_target(const ask::Answer& found, const Playback& playback, Id variable,
                         const std::set<Id>& written);

} // namespace cldbg::audit
