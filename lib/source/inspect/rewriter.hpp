#pragma once

#include "lib/source/inspect/unit.hpp"

#include <map>
#include <set>

namespace cldbg {

// Where the compiler believes a place to be, after #line directives.
Place presumed_place_of(CXSourceLocation location);

// Turns a file and the files that it includes into one text, with insertions.
class Rewriter {
public:
  explicit Rewriter(const TranslationUnit& unit) : unit_(unit) {}

  std::string_view text_of(const std::string& file) const;
  // In a file that is included several times, only the first copy gets it.
  void insert(const Place& place, const std::string& text);
  // With KEEP_LINES, #line directives keep each file's name and line numbers.
  std::string result(bool keep_lines);

private:
  struct Edit {
    unsigned length = 0;
    std::string text;
  };
  std::string expand(CXFile file, bool keep_lines, unsigned depth);

  const TranslationUnit& unit_;
  std::map<std::string, std::map<unsigned, Edit>> edits_;
  std::set<std::string> expanded_;
};

} // namespace cldbg
