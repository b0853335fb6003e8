// What "cldbg record" prints.
#pragma once

#include "lib/recording/recording.hpp"

#include <functional>

namespace cldbg::recording {

using PrintLine = std::function<void(const std::string&)>;

// "blur.cl:12"
std::string format_place(const Program& program, const Place& place);

// The source lines that the work-item ran, each with the values that it changed. A ">" marks the
// chosen statement.
void list_history(const Recording& recording, std::size_t work_item, const PrintLine& print);

// What was recorded, what was left out, and what recording did to the results.
void summarize(const Recording& recording, const PrintLine& print);

} // namespace cldbg::recording
