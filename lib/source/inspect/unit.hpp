// libclang, with C++ ownership. Only cldbg-inspect may link it: a second LLVM in a process breaks
// the runtime's own.
#pragma once

#include "lib/support/files.hpp"

#include <clang-c/Index.h>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace cldbg {

// Byte offsets in a unit's text. END is just past the last byte.
struct Span {
  unsigned begin = 0;
  unsigned end = 0;
};

struct Token {
  std::string_view text;
  unsigned offset = 0;

  unsigned end() const { return offset + text.size(); }
};

// For text that comes from a macro, this is where the macro is used.
struct Place {
  std::string file;
  unsigned line = 0;
  unsigned offset = 0;
};

// A parsed kernel file.
class TranslationUnit {
public:
  // TEXT stands for the file's content. Of the build options, those that change its meaning count.
  TranslationUnit(const fs::path& file, std::string text,
                  const std::vector<std::string>& build_options);

  CXTranslationUnit get() const { return unit_.get(); }
  CXCursor root() const { return clang_getTranslationUnitCursor(get()); }
  std::vector<std::string> errors() const;

  std::string_view text() const { return text_; }
  std::string_view text(Span span) const {
    return text().substr(span.begin, span.end - span.begin);
  }
  // The tokens that start in SPAN, without comments and directives.
  std::span<const Token> tokens(Span span) const;
  // Where the compiler believes an offset to be, after #line directives.
  Place place_at(unsigned offset) const;

private:
  void parse(const std::vector<std::string>& words);
  void read_tokens() const;
  CXSourceLocation location_at(unsigned offset) const;

  fs::path file_;
  std::string text_;
  mutable std::vector<Token> tokens_;
  std::unique_ptr<void, void (*)(CXIndex)> index_;
  std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)> unit_;
};

// The string's text. It disposes of the string.
std::string take(CXString text);

std::string name_of(CXCursor cursor);
std::vector<CXCursor> children_of(CXCursor parent);
// Everything below PARENT, in the order of the text. VISIT must not throw.
void for_each_descendant(CXCursor parent, std::function<void(CXCursor)> visit);

// Whether it comes from the program, and not from the compiler's own header.
bool is_users(CXCursor cursor);

Span span_of(CXCursor cursor);
Place place_of(CXSourceLocation location);
// The same after #line directives.
Place presumed_place_of(CXSourceLocation location);

} // namespace cldbg
