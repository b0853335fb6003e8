#pragma once

#include "lib/observe/instrument/barriers.hpp"
#include "lib/observe/instrument/syntax.hpp"

namespace cldbg::instrument {

// Finds what evaluating an expression could change. In doubt, it finds something.
class Effects {
public:
  explicit Effects(const TranslationUnit& unit) : unit_(unit), barriers_(unit) {}

  // "it assigns to x", "it calls f, which calls printf", or empty. EXPRESSION stands in FUNCTION.
  std::string first_in(CXCursor expression, CXCursor function) const;

private:
  struct Search {
    CXCursor start;    // The function of the expression.
    CursorSet callees; // Those that have been entered.
  };

  // Each gives the words after "it". OWNER is the callee whose own variables may change, if any.
  std::string of_code(CXCursor code, CXCursor owner, Search& search) const;
  std::string of_call(CXCursor call, Search& search) const;
  std::string of_operator(CXCursor expression, CXCursor owner) const;

  const TranslationUnit& unit_;
  Barriers barriers_;
};

} // namespace cldbg::instrument
