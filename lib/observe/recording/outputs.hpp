// What the buffers' last contents tell about a recording.
#pragma once

#include "lib/observe/recording/recording.hpp"
#include "lib/opencl/launch/element.hpp"

#include <string_view>

namespace cldbg::recording {

// Nothing if they hold the same values. Padding does not count, and a NaN equals a NaN.
std::optional<OutputChange> compare_outputs(const std::string& name, const ElementType& type,
                                            std::string_view plain, std::string_view recorded);

// Where a buffer does not end as the group left it, another group has changed it.
void note_other_groups(Recording& recording, Id region, std::string_view last_contents);
// The same, where the groups that ran before the recorded one have made CONTENTS of FIRST.
void note_earlier_groups(Region& buffer, std::string_view first, std::string_view contents);
// The same, where they have said which bytes they wrote.
void note_changes(Region& buffer, const std::vector<bool>& changed);

} // namespace cldbg::recording
