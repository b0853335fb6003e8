#include "lib/opencl/source/inspect/unit.hpp"
#include "lib/opencl/clc/scanner.hpp"
#include "lib/opencl/clc/tokens.hpp"

#include "lib/base/support/error.hpp"
#include "lib/opencl/source/inspect/clang_files.hpp"

#include <algorithm>
#include <cctype>

namespace cldbg {
namespace {

constexpr const char* main_file = "/cldbg-view.cl";
constexpr const char* macros_file = "/cldbg-macros.h";

// The runtime has already accepted or refused the program, so libclang may allow all that it can.
constexpr const char* permissions =
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable\n";

// Clang starts the span of a call of one of these at its argument. So the argument gets
// parentheses from a macro, whose span is the whole call's.
constexpr const char* casts_of_spaces = "#if __has_builtin(to_global)\n"
                                        "#define to_global(pointer) to_global((pointer))\n"
                                        "#define to_local(pointer) to_local((pointer))\n"
                                        "#define to_private(pointer) to_private((pointer))\n"
                                        "#endif\n";

// SPIR has every extension, and the specification's own sizes and alignments.
std::vector<std::string> words_for(const Dialect& dialect) {
  std::string extensions = "-cl-ext=+all";
  if (!dialect.has_double)
    extensions += ",-cl_khr_fp64,-__opencl_c_fp64";
  if (!dialect.has_generic_space)
    extensions += ",-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue";
  return {"-xcl",
          dialect.address_bits == 32 ? "--target=spir" : "--target=spir64",
          "-cl-std=" + dialect.language,
          "-Wno-everything",
          "-ferror-limit=0",
          "-Xclang",
          extensions,
          "-isystem",
          clang_headers()};
}

Span offsets_of(CXSourceRange range) {
  Span span;
  clang_getFileLocation(clang_getRangeStart(range), nullptr, nullptr, nullptr, &span.begin);
  clang_getFileLocation(clang_getRangeEnd(range), nullptr, nullptr, nullptr, &span.end);
  return span;
}

Place presumed_place(CXSourceLocation location) {
  Place place;
  CXString name;
  clang_getPresumedLocation(location, &name, &place.line, nullptr);
  place.file = take(name);
  return place;
}

// The length of "NAME" or "NAME(...)" at the start of TEXT.
std::size_t macro_use_length(std::string_view text) {
  const std::size_t end = clc::is_identifier(text) ? clc::token_length(text) : 0;
  std::size_t at = text.find_first_not_of(" \n", end);
  if (end == 0 || at == text.npos || text[at] != '(')
    return end;
  for (int depth = 0; at < text.size(); ++at)
    if ((depth += (text[at] == '(') - (text[at] == ')')) == 0)
      return at + 1;
  return end;
}

// libclang ends "(float4)(x)", and all that ends with it, before the last parenthesis.
unsigned balanced_end(std::string_view text, Span span) {
  const std::size_t next = text.find_first_not_of(" \t\n", span.end);
  if (next == text.npos || (text[next] != ')' && text[next] != '#'))
    return span.end;
  int depth = 0;
  for (clc::Scanner scanner(text.substr(span.begin)); const auto piece = scanner.next();) {
    if (span.begin + piece->offset >= span.end && depth <= 0)
      return std::max<std::size_t>(span.end, span.begin + piece->offset);
    depth += (piece->text == "(") - (piece->text == ")");
  }
  return span.end;
}

} // namespace

TranslationUnit::TranslationUnit(std::string text, const Dialect& dialect)
    : text_(std::move(text)), is_cxx_(dialect.language.starts_with("CLC++")),
      index_(clang_createIndex(0, 0), clang_disposeIndex),
      unit_(nullptr, clang_disposeTranslationUnit) {
  std::vector<std::string> words = words_for(dialect);
  const std::string macros = permissions + dialect.macros + casts_of_spaces;
  parse(words, macros);
  if (errors().empty())
    return;
  // Clang's table of built-in functions is quick to load, but only its header has the vendors'.
  const std::size_t first_errors = errors().size();
  auto first_attempt = std::move(unit_);
  words.insert(words.end(), {"-cl-no-stdinc", "-include", "opencl-c.h"});
  parse(words, macros);
  if (errors().size() >= first_errors)
    unit_ = std::move(first_attempt);
}

void TranslationUnit::parse(const std::vector<std::string>& words, const std::string& macros) {
  std::vector<const char*> arguments;
  arguments.reserve(words.size() + 2);
  for (const auto& word : words)
    arguments.push_back(word.c_str());
  arguments.insert(arguments.end(), {"-include", macros_file});
  CXUnsavedFile files[] = {{main_file, text_.data(), text_.size()},
                           {macros_file, macros.data(), macros.size()}};
  unit_.reset(clang_parseTranslationUnit(index_.get(), main_file, arguments.data(),
                                         static_cast<int>(arguments.size()), files,
                                         std::size(files), CXTranslationUnit_KeepGoing));
  if (!unit_)
    throw Error("libclang cannot parse this version of the language");
}

std::vector<std::string> TranslationUnit::errors() const {
  std::vector<std::string> found;
  for (unsigned at = 0; at < clang_getNumDiagnostics(get()); ++at) {
    CXDiagnostic diagnostic = clang_getDiagnostic(get(), at);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
      const Place place = presumed_place(clang_getDiagnosticLocation(diagnostic));
      found.push_back(place.file + ":" + std::to_string(place.line) +
                      ": error: " + take(clang_getDiagnosticSpelling(diagnostic)));
    }
    clang_disposeDiagnostic(diagnostic);
  }
  return found;
}

CXSourceLocation TranslationUnit::location_at(unsigned offset) const {
  return clang_getLocationForOffset(get(), clang_getFile(get(), main_file), offset);
}

Place TranslationUnit::place_at(unsigned offset) const {
  return presumed_place(location_at(offset));
}

std::vector<Stretch> TranslationUnit::stretches(Span span) const {
  std::vector<Stretch> found;
  for (unsigned begin = span.begin, end = 0; begin < span.end; begin = end + 1) {
    end = std::min<std::size_t>(text().substr(0, span.end).find("\n#line ", begin), span.end);
    const auto code = tokens({begin, end});
    if (code.empty())
      continue;
    const Place first = place_at(code.front().offset);
    if (found.empty() || found.back().file != first.file || found.back().last_line > first.line)
      found.push_back({first.file, first.line});
    found.back().last_line = place_at(code.back().offset).line;
  }
  return found;
}

void TranslationUnit::read_tokens() const {
  CXToken* all = nullptr;
  unsigned count = 0;
  clang_tokenize(get(), clang_getRange(location_at(0), location_at(text_.size())), &all, &count);
  std::size_t end_of_directive = 0;
  for (const CXToken& token : std::span(all, count)) {
    const Span span = offsets_of(clang_getTokenExtent(get(), token));
    if (text(span) == "#")
      end_of_directive = text_.find('\n', span.begin);
    if (span.begin >= end_of_directive && clang_getTokenKind(token) != CXToken_Comment)
      tokens_.push_back({text(span), span.begin});
  }
  clang_disposeTokens(get(), all, count);
}

std::span<const Token> TranslationUnit::tokens(Span span) const {
  if (tokens_.empty())
    read_tokens();
  return {std::ranges::lower_bound(tokens_, span.begin, {}, &Token::offset),
          std::ranges::lower_bound(tokens_, std::max(span.begin, span.end), {}, &Token::offset)};
}

std::span<const Token> TranslationUnit::tokens_from(unsigned offset) const {
  return tokens({offset, static_cast<unsigned>(text_.size())});
}

std::string take(CXString text) {
  const char* characters = clang_getCString(text);
  std::string copy = characters ? characters : "";
  clang_disposeString(text);
  return copy;
}

// From version 16 on, libclang describes what has no name: "T::(anonymous union at k.cl:3:1)".
std::string name_of(CXCursor cursor) {
  const std::string spelling = take(clang_getCursorSpelling(cursor));
  const bool is_description =
      spelling.find("(anonymous ") != spelling.npos || spelling.find("(unnamed ") != spelling.npos;
  return is_description && cursor.kind != CXCursor_StringLiteral ? "" : spelling;
}

std::vector<CXCursor> children_of(CXCursor parent) {
  std::vector<CXCursor> children;
  clang_visitChildren(
      parent,
      [](CXCursor child, CXCursor, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &children);
  return children;
}

void for_each_descendant(CXCursor parent, std::function<void(CXCursor)> visit) {
  clang_visitChildren(
      parent,
      [](CXCursor child, CXCursor, CXClientData function) {
        (*static_cast<std::function<void(CXCursor)>*>(function))(child);
        return CXChildVisit_Recurse;
      },
      &visit);
}

bool is_users(CXCursor cursor) {
  CXFile file = nullptr;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, nullptr);
  return file && take(clang_getFileName(file)) == main_file;
}

Span span_of(CXCursor cursor) {
  Span span = offsets_of(clang_getCursorExtent(cursor));
  CXTranslationUnit unit = clang_Cursor_getTranslationUnit(cursor);
  std::size_t size = 0;
  const char* contents = clang_getFileContents(unit, clang_getFile(unit, main_file), &size);
  const std::string_view text(contents, size);
  if (span.begin > span.end || span.end >= size)
    return span;
  // Within a macro's argument, libclang ends "x + FLT_MAX" where the inner macro starts.
  if (clang_isExpression(cursor.kind))
    span.end += macro_use_length(text.substr(span.end));
  span.end = balanced_end(text, span);
  return span;
}

Place place_of(CXCursor cursor) {
  return presumed_place(clang_getCursorLocation(cursor));
}

} // namespace cldbg
