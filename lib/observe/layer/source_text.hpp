#pragma once

#include "lib/base/support/files.hpp"
#include "lib/opencl/source/view.hpp"

#include <map>
#include <optional>
#include <vector>

namespace cldbg::layer {

struct LineDirective {
  std::size_t line = 0;
  fs::path file;
};

std::optional<LineDirective> line_directive_in(std::string_view line);

// Whether FILE is the bare name that give_names makes up for text that is in no file.
bool is_name_of_unmatched_text(const std::string& file);

// Whether the text may use __LINE__ or __FILE__, so that its lines must stay where they are.
bool may_name_its_place(std::string_view text, std::string_view options);

// Stringified source has whole kernels on one line. This gives each statement of a very long line
// a line of its own, and changes nothing but white space.
std::string break_long_lines(std::string_view text);

// The files that this process may have read its kernels from: those on its command line, and
// OpenCL files near them, near the program, in the current folder and in $CLDBG_SOURCE_PATH.
std::vector<fs::path> candidate_files();

struct NamedSource {
  std::string text; // The same program, perhaps with its long lines broken.
  std::vector<Origin> origins;
  std::map<fs::path, std::string> files_to_save; // Those of the origins that are not the user's.
};

// Names each stretch of TEXT after the candidate that it equals or is a part of, and the rest
// after COPY. What a #line names after a file that does not exist gets that name in COPY's folder.
NamedSource name_source(const std::string& text, std::string_view options,
                        const std::vector<fs::path>& candidates, const fs::path& copy);

using Note = std::function<void(const std::string&)>;

// Gives COMPILATION and its headers their origins among this process's candidates, and saves in a
// cache the text that is in no file. NOTE hears of that. Returns the main text's.
NamedSource give_names(Compilation& compilation, const Note& note);

// The text with its origins as #line directives, unless those could change __LINE__.
std::string with_line_directives(const NamedSource& named, std::string_view options);

} // namespace cldbg::layer
