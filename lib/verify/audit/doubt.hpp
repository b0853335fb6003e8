// Where the recorded run and the debugger's run may rightly differ. A difference is excused only
// for a reason that the recording shows.
#pragma once

#include "lib/verify/audit/lines.hpp"

namespace cldbg::audit {

// A sentence on why the runs may have other values, or take another path, from MOMENT on. Empty if
// they may not.
std::string_view doubt_at(const Recording& recording, const Moment& moment);

bool may_take_another_path(const Recording& recording);

// By how many ULP a floating value may differ. It is 0 unless recording has rounded an output
// otherwise.
std::uint64_t rounding_allowance(const Recording& recording);

// Whether the launch alone decides the variable's value in each work-item, and all work-items
// record that value. No doubt then extends to a value that none of them has.
bool is_fixed_by_launch(const Recording& recording, Id variable);

} // namespace cldbg::audit
