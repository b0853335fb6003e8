// The recorder for a launch that has a fault. Its text is parsed again and given to the emitter of
// checks, so an invalid access is skipped and an endless loop is cut off, and the log tells where.
#pragma once

#include "lib/observe/instrument/recorder.hpp"

namespace cldbg::instrument {

// Returns the whole text, and adds the checks' plan and their points to PLAN. Throws Error.
std::string add_checks(const RecorderText& recorder, const RecorderSettings& settings,
                       recording::LogPlan& plan);

} // namespace cldbg::instrument
