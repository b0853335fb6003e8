#include "lib/source/inspect/unit.hpp"

#include "lib/support/error.hpp"

#include <algorithm>
#include <dlfcn.h>

namespace cldbg {
namespace {

// Runtimes have options of their own, which clang would reject.
std::vector<std::string> front_end_options(const std::vector<std::string>& options) {
  std::vector<std::string> kept;
  for (std::size_t at = 0; at < options.size(); ++at) {
    const std::string& word = options[at];
    if (word == "-D" || word == "-U" || word == "-I") {
      if (++at < options.size())
        kept.push_back(word + options[at]);
    } else if (word.starts_with("-D") || word.starts_with("-U") || word.starts_with("-I") ||
               word.starts_with("-cl-std=") || word == "-cl-fast-relaxed-math") {
      kept.push_back(word);
    } else if (word.starts_with("-cl-ext=")) {
      kept.insert(kept.end(), {"-Xclang", word});
    }
  }
  return kept;
}

// The folder of the header that declares float4 and its kin. libclang looks for it relative to
// itself, but distributions move the library.
fs::path clang_headers() {
  const std::string banner = take(clang_getClangVersion());
  const std::size_t start = banner.find("version ") + std::string_view("version ").size();
  const std::string version =
      banner.substr(start, banner.find_first_not_of("0123456789.", start) - start);
  const std::string major = version.substr(0, version.find('.'));
  Dl_info library = {};
  dladdr(dlsym(RTLD_NEXT, "clang_createIndex"), &library);
  const fs::path beside =
      fs::weakly_canonical(library.dli_fname ? library.dli_fname : "").parent_path();
  for (const fs::path& lib : {beside, beside / ".." / ("llvm-" + major) / "lib", beside / "../lib"})
    for (const std::string& name : {version, major})
      if (fs::exists(lib / "clang" / name / "include/opencl-c-base.h"))
        return lib / "clang" / name / "include";
  throw Error("libclang " + version +
              " lacks its header opencl-c-base.h (Debian package: libclang-common-" + major +
              "-dev)");
}

Span offsets_of(CXSourceRange range) {
  Span span;
  clang_getExpansionLocation(clang_getRangeStart(range), nullptr, nullptr, nullptr, &span.begin);
  clang_getExpansionLocation(clang_getRangeEnd(range), nullptr, nullptr, nullptr, &span.end);
  return span;
}

} // namespace

TranslationUnit::TranslationUnit(const fs::path& file, std::string text,
                                 const std::vector<std::string>& build_options)
    : file_(fs::weakly_canonical(fs::absolute(file))), text_(std::move(text)),
      index_(clang_createIndex(0, 0), clang_disposeIndex),
      unit_(nullptr, clang_disposeTranslationUnit) {
  // SPIR has every extension, and the specification's own sizes and alignments.
  std::vector<std::string> words = {"-xcl",     "--target=spir64",
                                    "-w",       "-D__OPENCL_VERSION__=300",
                                    "-isystem", clang_headers().string()};
  for (auto& word : front_end_options(build_options))
    words.push_back(std::move(word));
  words.push_back("-I" + file_.parent_path().string());
  parse(words);

  // Some runtimes take newer OpenCL C without being asked to.
  const auto names_standard = [](const std::string& word) { return word.starts_with("-cl-std="); };
  if (errors().empty() || std::any_of(words.begin(), words.end(), names_standard))
    return;
  auto first_attempt = std::move(unit_);
  words.emplace_back("-cl-std=CL2.0");
  parse(words);
  if (!errors().empty())
    unit_ = std::move(first_attempt);
}

void TranslationUnit::parse(const std::vector<std::string>& words) {
  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const auto& word : words)
    arguments.push_back(word.c_str());
  CXUnsavedFile content = {file_.c_str(), text_.data(), text_.size()};
  unit_.reset(clang_parseTranslationUnit(
      index_.get(), file_.c_str(), arguments.data(), static_cast<int>(arguments.size()), &content,
      1, CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord));
  if (!unit_)
    throw Error(file_.string() + ": libclang cannot parse it with these build options");
}

std::vector<std::string> TranslationUnit::errors() const {
  std::vector<std::string> found;
  for (unsigned at = 0; at < clang_getNumDiagnostics(get()); ++at) {
    CXDiagnostic diagnostic = clang_getDiagnostic(get(), at);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
      found.push_back(take(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation |
                                                                  CXDiagnostic_DisplayColumn)));
    clang_disposeDiagnostic(diagnostic);
  }
  return found;
}

CXSourceLocation TranslationUnit::location_at(unsigned offset) const {
  return clang_getLocationForOffset(get(), clang_getFile(get(), file_.c_str()), offset);
}

Place TranslationUnit::place_at(unsigned offset) const {
  return presumed_place_of(location_at(offset));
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

std::string take(CXString text) {
  const char* characters = clang_getCString(text);
  std::string copy = characters ? characters : "";
  clang_disposeString(text);
  return copy;
}

std::string name_of(CXCursor cursor) {
  return take(clang_getCursorSpelling(cursor));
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
  const CXSourceLocation location = clang_getCursorLocation(cursor);
  return !clang_Location_isInSystemHeader(location) && !place_of(location).file.empty();
}

Span span_of(CXCursor cursor) {
  return offsets_of(clang_getCursorExtent(cursor));
}

Place place_of(CXSourceLocation location) {
  Place place;
  CXFile file = nullptr;
  clang_getExpansionLocation(location, &file, &place.line, nullptr, &place.offset);
  place.file = take(clang_getFileName(file));
  return place;
}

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

} // namespace cldbg
