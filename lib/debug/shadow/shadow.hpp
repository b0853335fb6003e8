// The shadow is a thread of the debugged process that mirrors one work-item in the skeletons, so
// that gdb debugs an ordinary thread of an ordinary program. While a marker waits, the shadow calls
// and leaves the skeleton's functions until it has the work-item's stack, points the skeleton's
// variables at the work-item's own, and jumps to the piece of the work-item's line. When it asks
// for its next move from there, the work-item goes on.
#pragma once

#include "lib/debug/shadow/programs.hpp"

namespace cldbg::shadow {

// Tells the debugger that the shadow is about to come to ADDRESS, so that it can stop there. The
// reason is "site", "show", "touch" or "finish". With "popped", it is about to enter again the
// frames that gdb has made return. With "left", it leaves those of a work-item that only waits.
using Announce = void (*)(const char* reason, Address address);

// Starts the thread in PROGRAM's skeleton, unless it runs already.
void start_shadow(const LoadedProgram& program, Announce announce);

} // namespace cldbg::shadow
