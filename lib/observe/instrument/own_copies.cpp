#include "lib/observe/instrument/own_copies.hpp"

#include <algorithm>

namespace cldbg::instrument {
namespace {

// IS_READ tells whether only the value of CODE is used. An implicit conversion of anything but an
// array reads its operand, and a member, an element or a component is used as its whole is.
bool may_change(const TranslationUnit& unit, CXCursor code, CXCursor parameter, bool is_read) {
  if (code.kind == CXCursor_DeclRefExpr)
    return !is_read && clang_equalCursors(clang_getCursorReferenced(code), parameter);
  const bool names_part = code.kind == CXCursor_MemberRefExpr ||
                          code.kind == CXCursor_ArraySubscriptExpr || is_transparent(code) ||
                          !selector_of(unit, code).empty();
  const bool converts = code.kind == CXCursor_UnexposedExpr && is_transparent(code);
  return std::ranges::any_of(children_of(code), [&](CXCursor part) {
    const bool reads = (converts && !is_array(part)) || (names_part && is_read);
    return may_change(unit, part, parameter, reads);
  });
}

} // namespace

void copy_changed_parameters(const TranslationUnit& unit, const Function& function,
                             Rewriter& rewriter) {
  if (!function.is_kernel)
    return;
  for (const CXCursor parameter : children_of(function.cursor)) {
    if (parameter.kind != CXCursor_ParmDecl)
      continue;
    const CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
    if (type.kind != CXType_Record || clang_isConstQualifiedType(type) ||
        !may_change(unit, function.cursor, parameter, false))
      continue;
    const std::string name = name_of(parameter), given = "__cldbg_given_" + name;
    rewriter.insert(name_offset(parameter), "__cldbg_given_");
    rewriter.insert(function.entry, "__typeof__(" + given + ") " + name + " = " + given + "; ");
  }
}

} // namespace cldbg::instrument
