#include "lib/source/inspect/rewriter.hpp"

#include "lib/source/line_directive.hpp"
#include "lib/support/error.hpp"

#include <utility>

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

} // namespace

Place presumed_place_of(CXSourceLocation location) {
  Place place = place_of(location);
  CXString name;
  clang_getPresumedLocation(location, &name, &place.line, nullptr);
  std::error_code ignored;
  const fs::path file = take(name);
  const fs::path real = fs::canonical(file, ignored);
  place.file = real.empty() ? file : real;
  return place;
}

std::string_view Rewriter::text_of(const std::string& file) const {
  std::size_t size = 0;
  CXFile handle = clang_getFile(unit_.get(), file.c_str());
  const char* text = handle ? clang_getFileContents(unit_.get(), handle, &size) : nullptr;
  return {text, size};
}

void Rewriter::insert(const Place& place, const std::string& text) {
  edits_[place.file][place.offset].text += text;
}

std::string Rewriter::result(bool keep_lines) {
  const std::string main_file = take(clang_getTranslationUnitSpelling(unit_.get()));
  return expand(clang_getFile(unit_.get(), main_file.c_str()), keep_lines, 0);
}

std::string Rewriter::expand(CXFile file, bool keep_lines, unsigned depth) {
  const std::string name = take(clang_getFileName(file));
  if (depth > max_include_depth)
    throw Error(name + ": it includes itself without end");
  const bool is_first = expanded_.insert(name).second;
  if (!is_first && clang_isFileMultipleIncludeGuarded(unit_.get(), file))
    return "";
  const std::string_view text = text_of(name);
  auto edits = std::exchange(edits_[name], {});

  for (const CXCursor include : includes_in(unit_.get(), file)) {
    CXFile included = clang_getIncludedFile(include);
    const CXSourceRange extent = clang_getCursorExtent(include);
    const unsigned start = place_of(clang_getRangeStart(extent)).offset;
    if (!included || edits[start].length > 0)
      continue;
    const CXSourceLocation top = clang_getLocationForOffset(unit_.get(), included, 0);
    if (clang_Location_isInSystemHeader(top))
      continue;
    const Place end = presumed_place_of(clang_getRangeEnd(extent));
    const std::string body = expand(included, keep_lines, depth + 1);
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

} // namespace cldbg
