#include "lib/observe/instrument/effects.hpp"

#include "lib/opencl/source/inspect/declarations.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>

namespace cldbg::instrument {
namespace {

bool takes_writable_pointer(CXCursor function) {
  const CXType type = clang_getCursorType(function);
  for (int at = 0; at < clang_getNumArgTypes(type); ++at) {
    const CXType target = clang_getPointeeType(clang_getCanonicalType(clang_getArgType(type, at)));
    if (target.kind != CXType_Invalid && !clang_isConstQualifiedType(target) &&
        space_of(target) != AddressSpace::constant)
      return true;
  }
  return false;
}

bool builtin_has_effect(CXCursor function) {
  const std::string name = name_of(function);
  return name == "printf" || name.ends_with("_pipe") || name.starts_with("enqueue_") ||
         clang_getCanonicalType(clang_getCursorResultType(function)).kind == CXType_Void ||
         takes_writable_pointer(function);
}

bool is_private_variable_of(CXCursor variable, CXCursor function) {
  return clang_equalCursors(clang_getCursorSemanticParent(variable), function) &&
         clang_Cursor_hasVarDeclGlobalStorage(variable) != 1 &&
         clang_getCanonicalType(clang_getCursorType(variable)).kind != CXType_LValueReference;
}

} // namespace

std::string Effects::first_in(CXCursor expression, CXCursor function) const {
  Search search = {function};
  const std::string effect = of_code(expression, clang_getNullCursor(), search);
  return effect.empty() ? "" : "it " + effect;
}

std::string Effects::of_code(CXCursor code, CXCursor owner, Search& search) const {
  std::vector<CXCursor> parts = {code};
  for_each_descendant(code, [&](CXCursor part) { parts.push_back(part); });
  for (const CXCursor part : parts) {
    std::string effect =
        part.kind == CXCursor_CallExpr ? of_call(part, search) : of_operator(part, owner);
    if (!effect.empty())
      return effect;
  }
  return "";
}

std::string Effects::of_call(CXCursor call, Search& search) const {
  const std::string calls = "calls " + name_of(call);
  if (const auto callee = own_callee(call)) {
    if (clang_equalCursors(*callee, search.start) || is_kernel(*callee))
      return calls + ", which cannot be entered from here";
    if (!search.callees.insert(*callee).second)
      return "";
    const std::string effect = of_code(*callee, *callee, search);
    return effect.empty() ? "" : calls + ", which " + effect;
  }
  const CXCursor function = clang_getCursorReferenced(call);
  if (function.kind != CXCursor_FunctionDecl)
    return calls + ", whose effects are not known";
  return builtin_has_effect(function) || barriers_.within(call) ? calls : "";
}

std::string Effects::of_operator(CXCursor expression, CXCursor owner) const {
  const std::string_view symbol = operator_of(unit_, expression);
  if (expression.kind != CXCursor_CompoundAssignOperator && symbol != "=" && symbol != "++" &&
      symbol != "--")
    return "";
  const CXCursor target = operands_of(expression).at(0);
  if (!clang_Cursor_isNull(owner))
    if (const auto lvalue = read_lvalue(unit_, target);
        lvalue && lvalue->starts_at_variable() && is_private_variable_of(lvalue->root, owner))
      return "";
  return "assigns to " + std::string(unit_.text(span_of(target)));
}

} // namespace cldbg::instrument
