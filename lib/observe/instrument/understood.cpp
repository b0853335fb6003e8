#include "lib/observe/instrument/understood.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/observe/instrument/assembler.hpp"
#include "lib/observe/instrument/syntax.hpp"

#include <algorithm>
#include <set>

namespace cldbg::instrument {
namespace {

// clang-format off
const std::set<CXCursorKind> understood_kinds = {
    CXCursor_CompoundStmt, CXCursor_DeclStmt, CXCursor_NullStmt, CXCursor_LabelStmt,
    CXCursor_CaseStmt, CXCursor_DefaultStmt, CXCursor_IfStmt, CXCursor_SwitchStmt, CXCursor_ForStmt,
    CXCursor_WhileStmt, CXCursor_DoStmt, CXCursor_GotoStmt, CXCursor_ContinueStmt,
    CXCursor_BreakStmt, CXCursor_ReturnStmt,
    CXCursor_UnexposedStmt, // One with a pragma or an attribute, which is its child.

    CXCursor_VarDecl, CXCursor_ParmDecl, CXCursor_FunctionDecl, CXCursor_TypedefDecl,
    CXCursor_StructDecl, CXCursor_UnionDecl, CXCursor_FieldDecl, CXCursor_EnumDecl,
    CXCursor_EnumConstantDecl, CXCursor_StaticAssert,

    CXCursor_IntegerLiteral, CXCursor_FloatingLiteral, CXCursor_CharacterLiteral,
    CXCursor_StringLiteral, CXCursor_CXXBoolLiteralExpr, CXCursor_DeclRefExpr,
    CXCursor_MemberRefExpr, CXCursor_ArraySubscriptExpr, CXCursor_CallExpr, CXCursor_ParenExpr,
    CXCursor_UnaryOperator, CXCursor_BinaryOperator, CXCursor_CompoundAssignOperator,
    CXCursor_ConditionalOperator, CXCursor_CStyleCastExpr, CXCursor_CompoundLiteralExpr,
    CXCursor_InitListExpr, CXCursor_StmtExpr,
    CXCursor_UnaryExpr, // sizeof and its kin.
};

// These say how code is compiled or data is laid out, and not what a statement does.
const std::set<std::string_view> understood_attributes = {
    "address_space", "aligned", "always_inline", "annotate", "artificial", "cold", "convergent",
    "deprecated", "endian", "ext_vector_type", "fallthrough", "flatten", "gnu_inline", "hot",
    "may_alias", "maybe_unused", "minsize", "mode", "nodebug", "noduplicate", "noinline", "nonnull",
    "nosvm", "nothrow", "optnone", "overloadable", "packed", "reqd_work_group_size", "unused",
    "used", "vec_type_hint", "vector_size", "visibility", "warn_unused_result", "weak",
    "work_group_size_hint"};
constexpr std::string_view understood_attribute_starts[] = {"opencl_", "intel_", "amdgpu_"};

// They only compute a value, and libclang gives them no kind of their own.
const std::set<std::string_view> understood_operators = {
    "__builtin_astype", "__builtin_convertvector", "__builtin_offsetof", "__builtin_shufflevector",
    "__builtin_types_compatible_p"};
// clang-format on

std::string unknown_in_unexposed(const TranslationUnit& unit, CXCursor expression) {
  const auto tokens = unit.tokens(span_of(expression));
  if (tokens.size() <= 1 || is_transparent(expression) || !selector_of(unit, expression).empty())
    return ""; // One token is a macro of the runtime's, and none is a value that was left out.
  const std::string_view first = tokens[0].text;
  const std::vector<CXCursor> operands = operands_of(expression);
  const bool is_designator = first == "." || first == "[" || tokens[1].text == ":";
  const bool repeats_test =
      operands.size() == 4 && unit.tokens_from(span_of(operands[0]).end)[0].text == "?";
  const bool is_named = first.starts_with("__") && tokens[1].text == "(";
  if (is_designator || repeats_test || !is_named || understood_operators.contains(first))
    return "";
  return "'" + std::string(first) + "'";
}

// The compiler drops an attribute that it does not know, and so libclang shows none.
std::string unknown_in_attribute(const TranslationUnit& unit, CXCursor attribute) {
  if (!is_users(attribute))
    return "";
  const auto tokens = unit.tokens(span_of(attribute));
  const auto before = unit.tokens({0, span_of(attribute).begin});
  if (tokens.empty() || before.empty() || (before.back().text != "(" && before.back().text != ","))
    return ""; // A keyword, such as "kernel".
  std::string_view name = tokens[0].text;
  if (name.size() > 4 && name.starts_with("__") && name.ends_with("__"))
    name = name.substr(2, name.size() - 4);
  const auto starts_it = [&](std::string_view start) { return name.starts_with(start); };
  const bool is_keyword =
      name.ends_with("_only") || name.ends_with("read_write") || name == "_Alignas";
  if (is_keyword || understood_attributes.contains(name) ||
      std::ranges::any_of(understood_attribute_starts, starts_it))
    return "";
  return "the attribute '" + std::string(name) + "'";
}

// Its name for a message, or nothing if it is understood.
std::string unknown_in(const TranslationUnit& unit, CXCursor part) {
  if (understood_kinds.contains(part.kind) || clang_isReference(part.kind))
    return "";
  if (clang_isAttribute(part.kind))
    return unknown_in_attribute(unit, part);
  switch (part.kind) {
  case CXCursor_UnexposedExpr:
    return unknown_in_unexposed(unit, part);
  case CXCursor_GCCAsmStmt:
    return unseen_effect_of(unit, part);
  case CXCursor_BlockExpr:
    return "a block, as in ^{ ... }";
  case CXCursor_AddrLabelExpr:
  case CXCursor_IndirectGotoStmt:
    return "a jump through a label's address";
  default:
    return "code of the kind " + take(clang_getCursorKindSpelling(part.kind));
  }
}

} // namespace

void require_understood(const TranslationUnit& unit, CXCursor function, const std::string& verb) {
  std::vector<CXCursor> parts;
  for_each_descendant(function, [&](CXCursor part) { parts.push_back(part); });
  for (const CXCursor part : parts)
    if (const std::string unknown = unknown_in(unit, part); !unknown.empty()) {
      const Place place = unit.place_at(span_of(part).begin);
      throw error_at(place.file, place.line, "cannot " + verb + " " + unknown);
    }
}

} // namespace cldbg::instrument
