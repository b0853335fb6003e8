// libclang, with C++ ownership. Only cldbg-inspect may link it: a second LLVM in a process breaks
// the runtime's own.
#pragma once

#include <clang-c/Index.h>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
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

// As the text's #line directives name it.
struct Place {
  std::string file;
  unsigned line = 0;
};

// Lines that follow one another in one file.
struct Stretch {
  std::string file;
  unsigned first_line = 0;
  unsigned last_line = 0;
};

// What libclang must know of a runtime to parse a text that has been preprocessed for it.
struct Dialect {
  std::string language = "CL1.2"; // As -cl-std takes it.
  unsigned address_bits = 64;
  bool has_double = true;
  bool has_generic_space = true; // Only OpenCL C 3.0 has the choice.
  std::string macros;            // Directives that make libclang's own macros the runtime's.
};

// A parsed program, whose text has no include and none of the user's macros.
class TranslationUnit {
public:
  explicit TranslationUnit(std::string text, const Dialect& dialect = {});
  TranslationUnit(TranslationUnit&&) = delete; // Its tokens point into its text.

  CXTranslationUnit get() const { return unit_.get(); }
  CXCursor root() const { return clang_getTranslationUnitCursor(get()); }
  // "file:line: error: cause".
  std::vector<std::string> errors() const;
  bool is_cxx() const { return is_cxx_; }

  std::string_view text() const { return text_; }
  std::string_view text(Span span) const {
    return text().substr(span.begin, span.end - span.begin);
  }
  // The tokens that start in SPAN, without comments and directives.
  std::span<const Token> tokens(Span span) const;
  std::span<const Token> tokens_from(unsigned offset) const;
  Place place_at(unsigned offset) const;
  // More than one where SPAN runs through an included file, or past a #line directive.
  std::vector<Stretch> stretches(Span span) const;

private:
  void parse(const std::vector<std::string>& words, const std::string& macros);
  void read_tokens() const;
  CXSourceLocation location_at(unsigned offset) const;

  std::string text_;
  bool is_cxx_;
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

// What a macro of the runtime's makes has the span of the macro's use; its argument has its own.
Span span_of(CXCursor cursor);
// Of its name.
Place place_of(CXCursor cursor);

} // namespace cldbg
