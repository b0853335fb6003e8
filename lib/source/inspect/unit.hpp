// libclang, with C++ ownership. Only cldbg-inspect may link it: a second LLVM in a process breaks
// the runtime's own.
#pragma once

#include "lib/support/files.hpp"

#include <clang-c/Index.h>
#include <functional>
#include <memory>
#include <vector>

namespace cldbg {

// A parsed kernel file. Byte offsets in it count in read_text(file).
class TranslationUnit {
public:
  // Of the build options, those that change the meaning of the text are used.
  TranslationUnit(const fs::path& file, const std::vector<std::string>& build_options);

  CXTranslationUnit get() const { return unit_.get(); }
  CXCursor root() const { return clang_getTranslationUnitCursor(get()); }
  std::vector<std::string> errors() const;

private:
  void parse(const fs::path& file, const std::string& text, const std::vector<std::string>& words);

  std::unique_ptr<void, void (*)(CXIndex)> index_;
  std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)> unit_;
};

// The string's text. It disposes of the string.
std::string take(CXString text);

std::string name_of(CXCursor cursor);
std::vector<CXCursor> children_of(CXCursor parent);
// Everything below PARENT, in the order of the text. VISIT must not throw.
void for_each_descendant(CXCursor parent, std::function<void(CXCursor)> visit);

// For text that comes from a macro, this is where the macro is used.
struct Place {
  std::string file;
  unsigned line = 0;
  unsigned offset = 0;
};
Place place_of(CXSourceLocation location);

} // namespace cldbg
