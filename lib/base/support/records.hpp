#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cldbg {

// One line of tab-separated fields, for the DejaGnu library's parse_records. A backslash, tab,
// newline or carriage return in a field is spelt as in C.
std::string format_record(const std::vector<std::string>& fields);

// The reverse, for a line without its end.
std::vector<std::string> parse_record(std::string_view line);

} // namespace cldbg
