#include "lib/observe/layer/source_text.hpp"

#include "lib/base/support/cache.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/scanner.hpp"
#include "lib/opencl/source/line_directive.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <sstream>

namespace cldbg::layer {
namespace {

constexpr std::size_t longest_written_line = 240;
constexpr std::size_t max_entries_searched = 5000;
constexpr std::uintmax_t max_candidate_bytes = std::uintmax_t{16} << 20;
constexpr std::size_t max_made_up_line = 1000000;
constexpr const char* unmatched_prefix = "program-";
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

std::string text_of(const fs::path& file) {
  try {
    return fs::is_regular_file(file) ? read_text(file, max_candidate_bytes) : "";
  } catch (const std::exception&) {
    return "";
  }
}

bool is_file(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored);
}

bool names_itself(std::string_view text) {
  for (const std::string_view line : split(text, '\n'))
    if (!line.starts_with("#define ")) {
      const auto directive = line_directive_in(line);
      return directive && is_file(directive->file);
    }
  return false;
}

// Makes the files that #line directives make up, with each line at its number. Returns the number
// of the text's lines before the first such directive.
std::size_t name_made_up_files(NamedSource& named, const fs::path& copy) {
  std::map<fs::path, std::size_t> lengths; // In lines.
  fs::path current;
  const std::vector<std::string_view> lines = split(named.text, '\n');
  std::size_t head = lines.size();
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const auto directive = line_directive_in(lines[at]);
    if (directive && !is_file(directive->file)) {
      head = std::min(head, at);
      current = moved_below(copy.parent_path(), directive->file);
      if (directive->line <= lengths[current] || directive->line > max_made_up_line ||
          current == copy || current == copy.parent_path()) {
        // It goes back to lines that the file has already, or no file could hold it.
        named.origins.push_back({at + 2, copy, at + 2});
        named.files_to_save[copy] = named.text;
        current.clear();
        continue;
      }
      named.origins.push_back({at + 2, current, directive->line});
      named.files_to_save[current].append(directive->line - 1 - lengths[current], '\n');
      lengths[current] = directive->line - 1;
    } else if (!current.empty()) {
      named.files_to_save[current].append(lines[at]).append("\n");
      ++lengths[current];
    }
  }
  return head;
}

struct Match {
  std::size_t start, length; // In the text.
  fs::path file;
  std::size_t line;
};

std::optional<Match> match_of(std::string_view text, const fs::path& candidate) {
  const std::string content = text_of(candidate);
  const std::string_view core = trim(content), whole = trim(text);
  if (std::min(core.size(), whole.size()) < shortest_match)
    return std::nullopt;
  if (const std::size_t at = text.find(core); at != text.npos) {
    const std::size_t line_start = text.rfind('\n', at) + 1;
    const std::string_view before = trim(text.substr(line_start, at - line_start));
    if (before.empty() || before.ends_with(';') || before.ends_with('}'))
      return Match{at, core.size(), fs::weakly_canonical(candidate),
                   line_at(content, core.data() - content.data())};
  } else if (const std::size_t in = content.find(whole); in != content.npos) {
    return Match{text.find(whole), whole.size(), fs::weakly_canonical(candidate),
                 line_at(content, in)};
  }
  return std::nullopt;
}

// In the order of the text. Of those that overlap, the first counts, and then the longest.
std::vector<Match> matches_in(std::string_view text, const std::vector<fs::path>& candidates) {
  std::vector<Match> all, apart;
  for (const fs::path& candidate : candidates)
    if (const auto match = match_of(text, candidate))
      all.push_back(*match);
  std::ranges::stable_sort(all, [](const Match& a, const Match& b) {
    return a.start != b.start ? a.start < b.start : a.length > b.length;
  });
  for (const Match& match : all)
    if (apart.empty() || match.start >= apart.back().start + apart.back().length)
      apart.push_back(match);
  return apart;
}

std::vector<Origin> origins_of(std::string_view text, const std::vector<Match>& matches,
                               const fs::path& copy) {
  std::vector<Origin> origins;
  std::size_t done = 0;
  std::size_t free_line = 1; // A line that two files share belongs to the first.
  const auto take_from_copy = [&](std::size_t end, std::size_t end_line) {
    if (free_line < end_line && !trim(text.substr(done, end - done)).empty())
      origins.push_back({free_line, copy, free_line});
  };
  for (const Match& match : matches) {
    const std::size_t first_line = line_at(text, match.start);
    take_from_copy(match.start, first_line);
    const std::size_t shared = free_line > first_line ? 1 : 0;
    origins.push_back({first_line + shared, match.file, match.line + shared});
    done = match.start + match.length;
    free_line = line_at(text, done) + 1;
  }
  take_from_copy(text.size(), line_at(text, text.size()) + 1);
  return origins;
}

// A text keeps its name, so that the runtime's cache and gdb know a second build for the same.
fs::path file_to_save(const std::string& text) {
  static std::mutex mutex;
  static auto& numbers = *new std::map<std::size_t, std::size_t>;
  const std::size_t digest = std::hash<std::string>{}(text);
  const std::lock_guard lock(mutex);
  const std::size_t number = numbers.try_emplace(digest, numbers.size() + 1).first->second;
  return fs::path(std::to_string(digest)) / (unmatched_prefix + std::to_string(number) + ".cl");
}

NamedSource name_and_save(const std::string& source, const std::string& options, const Note& note) {
  const std::string text = normalize_text(source);
  const fs::path name = file_to_save(text);
  try {
    static const fs::path& folder = *new fs::path(cache_folder("sources"));
    NamedSource named = name_source(text, options, candidate_files(), folder / name);
    for (const auto& [file, content] : named.files_to_save) {
      fs::create_directories(file.parent_path());
      if (!fs::exists(file)) // gdb warns of a source that is newer than its code.
        write_file(file, content);
      note("source that matches no file of yours is saved as " + file.string());
    }
    return named;
  } catch (const std::exception& failure) {
    note("cannot save the source of " + name.filename().string() +
         " for gdb to list: " + failure.what());
    return {text, {{1, name.filename(), 1}}};
  }
}

} // namespace

std::optional<LineDirective> line_directive_in(std::string_view line) {
  if (!trim(line).starts_with('#'))
    return std::nullopt;
  std::istringstream words(std::string(trim(line).substr(1)));
  std::string keyword;
  LineDirective directive;
  if (words >> keyword >> directive.line >> directive.file && keyword == "line")
    return directive;
  return std::nullopt;
}

bool is_name_of_unmatched_text(const std::string& file) {
  return file.starts_with(unmatched_prefix);
}

bool may_name_its_place(std::string_view text, std::string_view options) {
  const auto has_macro = [](std::string_view part) {
    return part.find("__LINE__") != part.npos || part.find("__FILE") != part.npos;
  };
  return has_macro(text) || has_macro(options) || text.find("#include") != text.npos;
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

NamedSource name_source(const std::string& text, std::string_view options,
                        const std::vector<fs::path>& candidates, const fs::path& copy) {
  NamedSource named = {text};
  const std::size_t head_lines = name_made_up_files(named, copy);
  if (names_itself(text))
    return named;
  const std::vector<std::string_view> lines = split(text, '\n');
  std::string_view head = text;
  if (head_lines < lines.size())
    head = head.substr(0, lines[head_lines].data() - text.data());
  const std::vector<Match> matches = matches_in(head, candidates);
  if (matches.empty() && named.origins.empty() && !may_name_its_place(text, options))
    named.text = break_long_lines(text);
  const std::vector<Origin> origins = origins_of(head, matches, copy);
  named.origins.insert(named.origins.begin(), origins.begin(), origins.end());
  if (std::ranges::count(origins, copy.string(), &Origin::file) > 0)
    named.files_to_save[copy] = named.text;
  return named;
}

NamedSource give_names(Compilation& compilation, const Note& note) {
  NamedSource named = name_and_save(compilation.text, compilation.options, note);
  compilation.text = named.text;
  compilation.origins = named.origins;
  for (auto& [name, text] : compilation.headers) {
    const NamedSource header = name_and_save(text, compilation.options, note);
    text = header.text;
    compilation.header_origins[name] = header.origins;
  }
  return named;
}

std::string with_line_directives(const NamedSource& named, std::string_view options) {
  const auto moves_lines = [](const Origin& it) { return it.line != it.text_line; };
  if (may_name_its_place(named.text, options) && std::ranges::any_of(named.origins, moves_lines))
    return named.text;
  std::string result;
  std::size_t number = 0;
  auto origin = named.origins.begin();
  for (const std::string_view line : split(named.text, '\n')) {
    for (++number; origin != named.origins.end() && origin->text_line == number; ++origin)
      result += line_directive(origin->file, origin->line);
    result.append(line).append("\n");
  }
  return result;
}

} // namespace cldbg::layer
