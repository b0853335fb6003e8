#include "lib/layer/source_text.hpp"

#include "lib/clc/scanner.hpp"
#include "lib/source/line_directive.hpp"
#include "lib/support/error.hpp"
#include "lib/support/text.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <set>

namespace cldbg::layer {
namespace {

constexpr std::size_t longest_written_line = 240;
constexpr std::size_t max_entries_searched = 5000;
constexpr std::uintmax_t max_candidate_bytes = std::uintmax_t{16} << 20;
constexpr std::size_t shortest_match = 20; // Anything shorter may match by chance.

std::size_t line_at(std::string_view text, std::size_t offset) {
  return 1 + std::count(text.begin(), text.begin() + offset, '\n');
}

void add_opencl_files(std::deque<fs::path> folders, std::vector<fs::path>& files) {
  std::set<fs::path> seen;
  std::error_code ignored;
  for (std::size_t entries = 0; !folders.empty(); folders.pop_front()) {
    if (!seen.insert(fs::canonical(folders.front(), ignored)).second ||
        fs::exists(folders.front() / "capture.log", ignored)) // Its files are copies.
      continue;
    std::set<fs::directory_entry> sorted;
    for (fs::directory_iterator entry(folders.front(), ignored);
         entry != fs::directory_iterator() && ++entries < max_entries_searched;
         entry.increment(ignored))
      sorted.insert(*entry);
    for (const auto& entry : sorted) {
      const fs::path type = entry.path().extension();
      if (type == ".cl" || type == ".clh" || type == ".ocl" || type == ".opencl" ||
          type == ".clcpp")
        files.push_back(entry);
      else if (entry.is_directory(ignored) && !entry.path().filename().string().starts_with('.'))
        folders.push_back(entry);
    }
  }
}

bool names_itself(std::string_view text) {
  while (text.starts_with("#define ") && text.find('\n') != text.npos)
    text.remove_prefix(text.find('\n') + 1);
  return text.starts_with("#line 1 \"");
}

std::string text_of(const fs::path& file) {
  try {
    return fs::is_regular_file(file) ? read_text(file, max_candidate_bytes) : "";
  } catch (const std::exception&) {
    return "";
  }
}

} // namespace

std::string join_pieces(unsigned count, const char** pieces, const std::size_t* lengths) {
  std::string text;
  for (unsigned at = 0; at < count; ++at)
    // Programs often count the final NUL in the length.
    text.append(pieces[at], lengths && lengths[at] ? strnlen(pieces[at], lengths[at])
                                                   : std::strlen(pieces[at]));
  return text;
}

std::string break_long_lines(std::string_view text) {
  std::string result;
  bool is_long = false;
  std::size_t braces = 0;
  std::size_t parentheses = 0;
  bool must_break = false;
  bool starts_line = true;
  for (clc::Scanner scanner(text); const auto piece = scanner.next();) {
    if (starts_line) {
      const std::string_view rest = text.substr(piece->offset);
      const std::string_view line = rest.substr(0, rest.find('\n'));
      is_long = line.size() > longest_written_line && !trim(line).starts_with('#');
    }
    const char first = piece->text[0];
    starts_line = first == '\n';
    if (must_break && (first == ' ' || first == '\t'))
      continue;
    braces -= first == '}' && braces > 0;
    if (must_break && first != '\n' && first != ';' && first != ',' && first != '#')
      result += '\n' + std::string(2 * std::min<std::size_t>(braces, 20), ' ');
    result += piece->text;
    braces += first == '{';
    parentheses += first == '(';
    parentheses -= first == ')' && parentheses > 0;
    must_break = is_long && parentheses == 0 && (first == ';' || first == '{' || first == '}');
  }
  return result;
}

std::vector<fs::path> candidate_files() {
  std::vector<fs::path> files;
  std::deque<fs::path> folders;
  const char* given = std::getenv("CLDBG_SOURCE_PATH");
  for (const std::string_view folder : split(given ? given : "", ':'))
    if (!folder.empty())
      add_opencl_files({folder}, files);
  std::error_code ignored;
  folders.emplace_back(".");
  const std::string command_line = read_bytes("/proc/self/cmdline", max_text_bytes);
  const std::vector<std::string_view> words = split(command_line, '\0');
  for (std::size_t at = 1; at < words.size(); ++at)
    if (fs::is_regular_file(words[at], ignored)) {
      files.emplace_back(words[at]);
      folders.push_back(fs::absolute(words[at], ignored).parent_path());
    }
  folders.push_back(fs::read_symlink("/proc/self/exe", ignored).parent_path());
  add_opencl_files(folders, files);
  return files;
}

NamedSource name_source(const std::string& text, const std::vector<fs::path>& candidates,
                        const fs::path& copy) {
  if (names_itself(text))
    return {text, ""};
  const std::string_view whole = trim(text);
  struct Match {
    std::size_t length, line;
    fs::path file;
  };
  std::multimap<std::size_t, Match> matches; // By where they start in TEXT.
  for (const fs::path& candidate : candidates) {
    const std::string content = text_of(candidate);
    const std::string_view core = trim(content);
    if (std::min(core.size(), whole.size()) < shortest_match)
      continue;
    const fs::path file = fs::weakly_canonical(candidate);
    if (const std::size_t at = text.find(core); at != text.npos) {
      const std::size_t line_start = text.rfind('\n', at) + 1;
      const std::string_view before =
          trim(std::string_view(text).substr(line_start, at - line_start));
      if (before.empty() || before.ends_with(';') || before.ends_with('}'))
        matches.insert({at, {core.size(), line_at(content, core.data() - content.data()), file}});
    } else if (const std::size_t in = content.find(whole); in != content.npos) {
      matches.insert({text.find(whole), {whole.size(), line_at(content, in), file}});
    }
  }
  if (matches.empty()) {
    const std::string readable = break_long_lines(text);
    return {line_directive(copy, 1) + readable + "\n", readable};
  }

  NamedSource named;
  std::size_t done = 0;
  const auto take_from_copy = [&](std::size_t end) {
    const std::string_view rest = std::string_view(text).substr(done, end - done);
    if (trim(rest).empty())
      return;
    named.text += line_directive(copy, line_at(text, done)) + std::string(rest) + "\n";
    named.saved = text;
  };
  while (matches.lower_bound(done) != matches.end()) {
    const auto [first, last] = matches.equal_range(matches.lower_bound(done)->first);
    const auto& [start, match] = *std::max_element(
        first, last, [](auto& a, auto& b) { return a.second.length < b.second.length; });
    take_from_copy(start);
    named.text += line_directive(match.file, match.line) + text.substr(start, match.length) + "\n";
    done = start + match.length;
  }
  take_from_copy(text.size());
  return named;
}

} // namespace cldbg::layer
