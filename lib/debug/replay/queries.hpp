// What the extension asks of the stub. A ROW is a work-item's place in the recorded group.
//
//   open                 The skeleton, its sources, the launch and the regions, with remarks.
//   where                The cursor's ROW, and how many of its events have happened.
//   halt                 Why the last step or run has ended, with remarks.
//   choose ID|any        Breakpoints stop there.
//   follow               The next step goes to this place in the chosen work-item. With remarks.
//   line-above           The address of Timeline::last_line_above.
//   view [ROW]           Memory is now that of this place in ROW, if the answer is "viewed".
//                        It is "cut" if the size limit may have left that place out.
//   locate PLACE         The "file" that PLACE names, as the skeleton calls it.
//   holds CONDITION      "true" or "false", if the device has tested the condition at this stop.
//   states ADDRESS SIZE  "bytes COUNT CAUSE value|padding" for each run of one object's bytes.
//                        CAUSE tells why they have no value, and is empty if they have one.
//   every-write 0|1      See Target::stops_at_every_write.
//   stop-at-opening      See Target::stops_at_opening.
#pragma once

#include "lib/debug/replay/target.hpp"

namespace cldbg::replay {

// Returns records, of which the first field tells the kind. Throws Error.
std::string answer_query(Target& target, const std::vector<std::string>& words);

} // namespace cldbg::replay
