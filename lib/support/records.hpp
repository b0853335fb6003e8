#pragma once

#include <string>
#include <vector>

namespace cldbg {

// One line of tab-separated fields, for the DejaGnu library's parse_records. A backslash, tab,
// newline or carriage return in a field is spelt as in C.
std::string format_record(const std::vector<std::string>& fields);

} // namespace cldbg
