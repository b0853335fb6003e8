#pragma once

namespace cldbg {

// Process groups cannot hold a job: expect starts gdb in a session of its own, and gdb its program
// in another group. So a keeper stands between cldbg and each child, and inherits every orphan.
//
// Call this between fork and exec. It forks again, and returns only in the new process (false if
// there is none). The caller stays behind as the keeper. When the child ends, or the other end of
// the socket LIFELINE is shut, the keeper kills all that is left below it, sends the child's wait
// status as an int, and exits. If a signal's number comes on LIFELINE, the child first gets that
// signal and two seconds. With SPARES_ORPHANS, nothing is killed after a child that ends by itself.
bool leave_keeper_behind(int lifeline, bool spares_orphans);

} // namespace cldbg
