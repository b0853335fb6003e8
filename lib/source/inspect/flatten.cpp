#include "lib/source/inspect/flatten.hpp"

#include "lib/source/line_directive.hpp"
#include "lib/support/error.hpp"

#include <map>
#include <set>

namespace cldbg {
namespace {

constexpr unsigned max_include_depth = 200;

std::vector<CXCursor> includes_in(CXTranslationUnit unit, CXFile file) {
  std::vector<CXCursor> found;
  clang_findIncludesInFile(unit, file, {&found, [](void* list, CXCursor include, CXSourceRange) {
                                          static_cast<decltype(found)*>(list)->push_back(include);
                                          return CXVisit_Continue;
                                        }});
  return found;
}

std::string resume_at(const Place& place) {
  return "\n" + line_directive(place.file, place.line);
}

struct Edit {
  unsigned length = 0;
  std::string text;
};

std::string expand(const TranslationUnit& unit, CXFile file, bool keep_lines,
                   std::set<std::string>& expanded, unsigned depth) {
  const std::string name = take(clang_getFileName(file));
  if (depth > max_include_depth)
    throw Error(name + ": it includes itself without end");
  const bool is_first = expanded.insert(name).second;
  if (!is_first && clang_isFileMultipleIncludeGuarded(unit.get(), file))
    return "";
  std::size_t size = 0;
  const char* contents = clang_getFileContents(unit.get(), file, &size);
  const std::string_view text(contents, size);
  std::map<unsigned, Edit> edits;

  for (const CXCursor include : includes_in(unit.get(), file)) {
    CXFile included = clang_getIncludedFile(include);
    const CXSourceRange extent = clang_getCursorExtent(include);
    const unsigned start = place_of(clang_getRangeStart(extent)).offset;
    if (!included || edits[start].length > 0)
      continue;
    const CXSourceLocation top = clang_getLocationForOffset(unit.get(), included, 0);
    if (clang_Location_isInSystemHeader(top))
      continue;
    const Place end = presumed_place_of(clang_getRangeEnd(extent));
    const std::string body = expand(unit, included, keep_lines, expanded, depth + 1);
    edits[start].length = end.offset - start;
    edits[start].text +=
        keep_lines ? resume_at(presumed_place_of(top)) + body + "\n" + resume_at(end) : body + "\n";
  }
  constexpr std::string_view once = "#pragma once";
  if (const auto at = text.find(once); at == 0 || (at != text.npos && text[at - 1] == '\n'))
    edits[at].length = once.size();

  std::string result;
  std::size_t copied = text.starts_with("\xef\xbb\xbf") ? 3 : 0;
  for (const auto& [offset, edit] : edits) {
    if (offset > copied)
      result += text.substr(copied, offset - copied);
    result += edit.text;
    copied = std::max<std::size_t>(copied, offset + edit.length);
  }
  return result += text.substr(copied);
}

} // namespace

std::string flatten(const TranslationUnit& unit, bool keep_lines) {
  const std::string main_file = take(clang_getTranslationUnitSpelling(unit.get()));
  std::set<std::string> expanded;
  return expand(unit, clang_getFile(unit.get(), main_file.c_str()), keep_lines, expanded, 0);
}

} // namespace cldbg
