// What "cldbg record" prints.
#pragma once

#include "lib/observe/recording/recording.hpp"

#include <functional>

namespace cldbg::recording {

using PrintLine = std::function<void(const std::string&)>;

// "1 event", "2 events".
std::string counted(std::uint64_t count, const std::string& noun);

// Without its folder.
std::string file_name(const Program& program, Id file);
// "blur.cl:12"
std::string format_place(const Program& program, const Place& place);

// One of a file's LINES, counted from 1, without its indentation and not too long to show.
std::string_view source_line(const std::vector<std::string_view>& lines, std::size_t number);

// "recording changed 2 of 3 elements of out, ..."
std::string describe_change(const OutputChange& change);

// The source lines that the work-item ran, each with the values that it changed. A ">" marks the
// chosen statement.
void list_history(const Recording& recording, std::size_t work_item, const PrintLine& print);

// What was recorded, what was left out, and what recording did to the results.
void summarize(const Recording& recording, const PrintLine& print);

} // namespace cldbg::recording
