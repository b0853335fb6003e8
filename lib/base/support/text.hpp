#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cldbg {

// Drops a UTF-8 BOM, and turns CRLF and CR into "\n".
std::string normalize_text(std::string text);

std::string_view trim(std::string_view text);

// The last line of a program's output that is not blank.
std::string last_line(std::string_view output);

// Every piece between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

// Splits text at blanks, with a shell's quotes and backslashes and no expansion. Throws Error.
std::vector<std::string> split_words(std::string_view text);

// The word as a POSIX shell must be given it; plain words stay plain.
std::string shell_quote(std::string_view word);

// The words as one command line that can be pasted into a shell.
std::string shell_join(const std::vector<std::string>& words);

} // namespace cldbg
