#include "lib/observe/recording/stops.hpp"

#include "lib/base/support/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <numeric>

namespace cldbg::recording {
namespace {

bool is_quote(char letter) {
  return letter == '"' || letter == '\'';
}

std::string_view unquoted(std::string_view text) {
  const bool is_quoted =
      !text.empty() && is_quote(text[0]) && text.find(text[0], 1) == text.size() - 1;
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

// Zero unless TEXT is a number.
std::uint32_t line_in(std::string_view text) {
  std::uint32_t line = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, line).ptr == end ? line : 0;
}

// "-source FILE -line 3". A value runs up to the next option, so it needs no quotes.
Linespec read_explicit(std::string_view text) {
  std::map<std::string_view, std::string> values;
  std::string_view option;
  for (const std::string_view word : split(text, ' '))
    if (word == "-source" || word == "-function" || word == "-line" || word == "-label" ||
        word == "-qualified")
      values[option = word];
    else
      values[option].append(word).append(" ");
  if (values.contains("-label"))
    return {};
  const auto value = [&](const char* name) { return std::string(unquoted(trim(values[name]))); };
  return {value("-source"), value("-function"), line_in(value("-line"))};
}

// In an expression, each single colon has a "?" before it or stands in a literal. So in
// "what if.cl:26", the text after "if" is the rest of a file's name.
bool may_be_expression(std::string_view text) {
  const std::size_t at = text.find_first_of(":?'\"");
  return at == text.npos || text[at] != ':' || text.substr(at).starts_with("::");
}

} // namespace

bool Linespec::names_file(const std::string& path) const {
  const std::filesystem::path given = std::filesystem::path(file).lexically_normal();
  std::error_code missing;
  const std::filesystem::path real = std::filesystem::canonical(given, missing);
  // The layer saves a source under its made-up name, even if that is absolute.
  const std::string ending = "/" + (missing ? given.relative_path() : given).string();
  return file.empty() || path == file || path == real || path.ends_with(ending);
}

Linespec read_linespec(std::string_view text) {
  constexpr std::string_view qualified = "-qualified ";
  text = trim(text);
  if (text.starts_with(qualified))
    text = trim(text.substr(qualified.size()));
  if (text.starts_with('-'))
    return read_explicit(text);
  text = unquoted(text);
  const std::size_t colon = text.rfind(':');
  const std::string_view last = text.substr(colon + 1);
  const std::uint32_t line = line_in(last);
  return {std::string(colon == text.npos ? "" : unquoted(text.substr(0, colon))),
          std::string(line ? "" : last), line};
}

std::pair<std::string, std::string> split_condition(std::string_view text) {
  text = trim(text);
  const std::size_t after_quotes =
      !text.empty() && is_quote(text[0]) ? text.find(text[0], 1) + 1 : 0;
  for (std::size_t at = after_quotes; (at = text.find("if", at + 1)) != text.npos;) {
    const std::string_view rest = text.substr(at + 2);
    const bool is_word =
        std::isspace(static_cast<unsigned char>(text[at - 1])) &&
        (rest.empty() || (!std::isalnum(static_cast<unsigned char>(rest[0])) && rest[0] != '_'));
    if (is_word && may_be_expression(rest))
      return {std::string(trim(text.substr(0, at))), std::string(trim(rest))};
  }
  return {std::string(text), ""};
}

Stops::Stops(const Index& index)
    : index_(index), parts_(index.files.size()), first_stops_(index.functions.size(), none) {
  std::vector<Id> order(index.sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Id id) { return index.sites[id].place.offset; });
  for (const Id id : order) {
    const Site& site = index.sites[id];
    Part& part = parts_[site.place.file][site.function];
    part.first_line = std::min(part.first_line, site.place.line);
    part.last_line = std::max(part.last_line, site.last_line);
    if (!index.is_stop(site))
      continue;
    part.stops.push_back(id);
    part.first_on_line.try_emplace(site.place.line, id);
    if (first_stops_[site.function] == none)
      first_stops_[site.function] = id;
  }
}

Id Stops::in_function(Id function, Id file, std::uint32_t line) const {
  const auto found = parts_[file].find(function);
  if (found == parts_[file].end() || found->second.stops.empty())
    return none;
  const Part& part = found->second;
  const auto next = part.first_on_line.lower_bound(line);
  if (next != part.first_on_line.end() && next->first == line)
    return next->second;
  // A loop's test lies within its statement's head, so the last that goes on is the innermost.
  const auto going_on = std::find_if(part.stops.rbegin(), part.stops.rend(), [&](Id id) {
    return index_.sites[id].place.line < line && line <= index_.sites[id].last_line;
  });
  if (going_on != part.stops.rend())
    return *going_on;
  return next != part.first_on_line.end() ? next->second : part.stops.back();
}

// A function that has no stop on the line is meant only if it is the innermost around the line, as
// a block may lie in another function. A line between functions means the next one, as in gdb.
std::vector<Id> Stops::functions_at(Id file, std::uint32_t line, bool takes_next) const {
  std::vector<Id> on_line;
  std::map<std::uint32_t, std::vector<Id>> around, below; // By their first lines.
  for (const auto& [function, part] : parts_[file])
    if (part.first_on_line.contains(line))
      on_line.push_back(function);
    else if (line <= part.last_line)
      (part.first_line <= line ? around : below)[part.first_line].push_back(function);
  if (!on_line.empty())
    return on_line;
  if (!around.empty())
    return around.rbegin()->second;
  return takes_next && !below.empty() ? below.begin()->second : std::vector<Id>();
}

std::vector<Id> Stops::at(const Linespec& linespec) const {
  std::vector<Id> sites;
  for (Id file = 0; file < parts_.size(); ++file) {
    if (!linespec.names_file(index_.files[file].name))
      continue;
    if (linespec.line > 0)
      for (const Id function : functions_at(file, linespec.line, !linespec.file.empty()))
        sites.push_back(in_function(function, file, linespec.line));
    else if (!linespec.function.empty())
      for (const auto& [id, part] : parts_[file])
        if (const Function& function = index_.functions[id];
            function.name == linespec.function && function.place.file == file)
          sites.push_back(first_stops_[id]);
  }
  std::erase(sites, none);
  return sites;
}

} // namespace cldbg::recording
