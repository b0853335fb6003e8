// Two runs may end differently although their recorded groups agree: in what another group writes,
// or in a copy of an unwritten value, which a recording does not keep.
#pragma once

#include "lib/observe/recording/comparison.hpp"
#include "lib/observe/recording/correspondence.hpp"

namespace cldbg::recording {

// Fills in the RESULT's endings, from the buffers' last contents.
void compare_endings(const Recording& a, const Recording& b, const Correspondence& pairs,
                     const Tolerance& tolerance, RecordingComparison& result);

} // namespace cldbg::recording
