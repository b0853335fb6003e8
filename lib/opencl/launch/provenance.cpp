#include "lib/opencl/launch/provenance.hpp"

#include "lib/base/support/cache.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/launch/numbers.hpp"
#include "lib/opencl/source/line_directive.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>

namespace cldbg {
namespace {

constexpr std::string_view launch_remark = "// Launch ";
constexpr std::string_view preprocessed_remark = "// Preprocessed.";
constexpr std::string_view origin_remark = "// From line ";
constexpr std::size_t last_named_line = 10'000'000;

// "LINE: FILE:LINE"
Origin read_origin(std::string_view text) {
  const std::size_t first = text.find(": "), last = text.rfind(':');
  if (first == text.npos || last <= first + 2)
    throw Error("this is not \"From line LINE: FILE:LINE\"");
  Origin origin = {parse_count(text.substr(0, first), 1, "the line"),
                   std::string(text.substr(first + 2, last - first - 2)),
                   parse_count(trim(text.substr(last + 1)), 1, "the file's line")};
  if (origin.line > last_named_line)
    throw Error(fmt::format("a file may have {} lines", last_named_line));
  return origin;
}

// The origins, with their copies in the place of the user's files. A test's directives speak of
// the lines that they stand on, so a file that has any keeps its own name.
std::vector<Origin> origins_in_cache(const KernelFile& file) {
  std::vector<Origin> origins = provenance_of(file).value_or(Provenance{}).origins;
  const auto is_launch = [](const Directive& it) { return it.verb == "launch"; };
  if (origins.empty() || !std::ranges::all_of(scan_directives(file.source), is_launch))
    return {};
  const std::string program =
      std::string(before_provenance(file.source)) + format_provenance({0, origins});
  static const fs::path sources = cache_folder("sources");
  for (Origin& origin : origins)
    origin.file =
        moved_below(sources / std::to_string(std::hash<std::string>{}(program)), origin.file);
  return origins;
}

// A header may have been included twice. Its copy then shows the first text of each line.
void write_copies(const std::map<std::string, std::vector<std::string_view>>& copies) {
  for (const auto& [file, lines] : copies) {
    if (fs::exists(file)) // gdb warns of a source that is newer than its code.
      continue;
    std::string text;
    for (const std::string_view line : lines)
      text.append(line).append("\n");
    fs::create_directories(fs::path(file).parent_path());
    write_file(file, text);
  }
}

} // namespace

std::string format_provenance(const Provenance& provenance) {
  std::string text = capture_remark;
  if (provenance.launch > 0)
    text += fmt::format("{}{}.\n", launch_remark, provenance.launch);
  if (provenance.is_preprocessed)
    text.append(preprocessed_remark).append("\n");
  for (const auto& [text_line, file, line] : provenance.origins)
    text += fmt::format("{}{}: {}:{}\n", origin_remark, text_line, file, line);
  return text;
}

std::string_view before_provenance(std::string_view source) {
  return source.substr(0, source.rfind(capture_remark));
}

std::optional<Provenance> provenance_of(const KernelFile& file) {
  const std::string_view program = before_provenance(file.source);
  if (program.size() == file.source.size())
    return std::nullopt;
  Provenance provenance;
  std::size_t number = std::ranges::count(program, '\n');
  for (const std::string_view line :
       split(std::string_view(file.source).substr(program.size()), '\n'))
    try {
      ++number;
      if (line.starts_with(launch_remark) && line.ends_with('.'))
        provenance.launch = parse_count(
            line.substr(launch_remark.size(), line.size() - launch_remark.size() - 1), 1, "Launch");
      else if (line == preprocessed_remark)
        provenance.is_preprocessed = true;
      else if (line.starts_with(origin_remark))
        provenance.origins.push_back(read_origin(line.substr(origin_remark.size())));
    } catch (const Error& failure) {
      throw error_at(file.source_path, number, failure.what());
    }
  std::ranges::stable_sort(provenance.origins, {}, &Origin::text_line);
  return provenance;
}

std::string source_with_names(const KernelFile& file, const fs::path& path) {
  const std::vector<Origin> origins = origins_in_cache(file);
  if (origins.empty())
    return line_directive(path, 1) + file.source;
  std::string text = origins[0].text_line > 1 ? line_directive(path, 1) : "";
  std::map<std::string, std::vector<std::string_view>> copies;
  auto next = origins.begin();
  std::size_t number = 0;
  std::string_view program = before_provenance(file.source);
  program.remove_suffix(program.ends_with('\n'));
  for (const std::string_view line : split(program, '\n')) {
    for (++number; next != origins.end() && next->text_line == number; ++next)
      text += line_directive(next->file, next->line);
    text.append(line).append("\n");
    if (next == origins.begin())
      continue;
    const Origin& origin = *std::prev(next);
    std::vector<std::string_view>& copy = copies[origin.file];
    const std::size_t at = origin.line - 1 + number - origin.text_line;
    copy.resize(std::max(copy.size(), at + 1));
    if (trim(copy[at]).empty())
      copy[at] = line;
  }
  write_copies(copies);
  return text;
}

Origin name_of_line(const KernelFile& file, std::size_t line) {
  const std::vector<Origin> origins = origins_in_cache(file);
  const auto after = std::ranges::upper_bound(origins, line, {}, &Origin::text_line);
  if (after == origins.begin())
    return {line, fs::weakly_canonical(file.source_path), line};
  const Origin& origin = *std::prev(after);
  return {line, origin.file, origin.line + line - origin.text_line};
}

} // namespace cldbg
