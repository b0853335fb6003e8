#include "lib/observe/instrument/syntax.hpp"

#include "lib/observe/recording/recording.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>

namespace cldbg::instrument {
namespace {

using Step = Lvalue::Step;

CXType canonical_type(CXCursor cursor) {
  return clang_getCanonicalType(clang_getCursorType(cursor));
}

bool is_array_type(CXType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

bool is_vector_type(CXType type) {
  return type.kind == CXType_ExtVector || type.kind == CXType_Vector;
}

// What "." or "->" selects from.
CXType selected_type(CXCursor base) {
  const auto pointee = pointee_of(base);
  return clang_getCanonicalType(pointee ? pointee->type : clang_getCursorType(base));
}

std::size_t bytes_in(CXType type) {
  return std::max(clang_Type_getSizeOf(type), 0LL);
}

std::optional<Lvalue> with_step(std::optional<Lvalue> base, Step step) {
  if (base)
    base->steps.push_back(std::move(step));
  return base;
}

Lvalue target_of(CXCursor pointer) {
  return {pointer, {{Step::Kind::index, "", clang_getNullCursor(), 0}}};
}

std::optional<Lvalue> read_selected(const TranslationUnit& unit, CXCursor base) {
  return pointee_of(base) ? target_of(base) : read_lvalue(unit, base);
}

std::optional<Lvalue> read_member(const TranslationUnit& unit, CXCursor expression) {
  CXCursor base = operands_of(expression).at(0);
  while (base.kind == CXCursor_MemberRefExpr && name_of(base).empty()) // An anonymous member.
    base = operands_of(base).at(0);
  const std::string name = name_of(expression);
  const long long bits = clang_Type_getOffsetOf(selected_type(base), name.c_str());
  if (bits < 0)
    return std::nullopt;
  return with_step(read_selected(unit, base), {Step::Kind::member, name, clang_getNullCursor(),
                                               static_cast<std::size_t>(bits / 8)});
}

std::optional<Lvalue> read_subscript(const TranslationUnit& unit, CXCursor expression) {
  std::vector<CXCursor> operands = operands_of(expression);
  if (pointee_of(operands.at(1))) // As in "2[a]".
    std::swap(operands[0], operands[1]);
  const CXCursor base = operands[0];
  const Step step = {Step::Kind::index, "", operands[1], bytes_in(canonical_type(expression))};
  if (is_array(without_transparent(base)) || is_vector_type(canonical_type(base)))
    return with_step(read_lvalue(unit, base), step);
  return Lvalue{base, {step}};
}

} // namespace

unsigned name_offset(CXCursor declaration) {
  unsigned offset = 0;
  clang_getFileLocation(clang_getCursorLocation(declaration), nullptr, nullptr, nullptr, &offset);
  return offset;
}

CXCursor definition_of(CXCursor cursor) {
  const CXCursor definition = clang_getCursorDefinition(cursor);
  const CXCursor named = clang_getCursorReferenced(cursor);
  const bool is_tentative = clang_Cursor_isNull(definition) && named.kind == CXCursor_VarDecl &&
                            clang_Cursor_getStorageClass(named) != CX_SC_Extern;
  return is_tentative ? clang_getCanonicalCursor(named) : definition;
}

std::vector<CXCursor> operands_of(CXCursor expression) {
  std::vector<CXCursor> operands = children_of(expression);
  std::erase_if(operands, [](CXCursor child) { return !clang_isExpression(child.kind); });
  return operands;
}

bool converts_pointers(CXCursor code) {
  bool is_found = false;
  for_each_descendant(code, [&](CXCursor it) {
    const auto to =
        it.kind == CXCursor_CStyleCastExpr || is_transparent(it) ? pointee_of(it) : std::nullopt;
    if (!to || is_found)
      return;
    const auto from = pointee_of(operands_of(it).back());
    is_found = from ? layout_of(from->type, it).name != layout_of(to->type, it).name
                    : it.kind == CXCursor_CStyleCastExpr;
  });
  return is_found;
}

bool is_transparent(CXCursor expression) {
  if (expression.kind != CXCursor_UnexposedExpr)
    return expression.kind == CXCursor_ParenExpr;
  const std::vector<CXCursor> operands = children_of(expression);
  return operands.size() == 1 &&
         clang_equalRanges(clang_getCursorExtent(expression), clang_getCursorExtent(operands[0]));
}

CXCursor without_transparent(CXCursor expression) {
  while (is_transparent(expression))
    expression = children_of(expression).at(0);
  return expression;
}

std::string_view operator_of(const TranslationUnit& unit, CXCursor expression) {
  if (expression.kind != CXCursor_UnaryOperator && expression.kind != CXCursor_BinaryOperator &&
      expression.kind != CXCursor_CompoundAssignOperator)
    return {};
  const Span whole = span_of(expression);
  const Span first = span_of(operands_of(expression).at(0));
  const auto tokens = unit.tokens(whole.begin < first.begin ? whole : Span{first.end, whole.end});
  return tokens.empty() ? std::string_view() : tokens[0].text;
}

std::string_view selector_of(const TranslationUnit& unit, CXCursor expression) {
  if (expression.kind != CXCursor_UnexposedExpr)
    return {};
  const std::vector<CXCursor> operands = children_of(expression);
  if (operands.size() != 1 || !is_vector_type(selected_type(operands[0])))
    return {};
  const auto tokens = unit.tokens({span_of(operands[0]).end, span_of(expression).end});
  const bool selects = tokens.size() == 2 && (tokens[0].text == "." || tokens[0].text == "->");
  return selects ? tokens[1].text : std::string_view();
}

bool is_array(CXCursor expression) {
  if (!is_array_type(canonical_type(expression)))
    return false;
  switch (expression.kind) {
  case CXCursor_DeclRefExpr:
    return clang_getCursorReferenced(expression).kind == CXCursor_VarDecl;
  case CXCursor_UnaryOperator: { // "*rows" is one, but "++parameter" has its operand's type.
    const CXCursor operand = without_transparent(operands_of(expression).at(0));
    return !clang_equalTypes(canonical_type(operand), canonical_type(expression));
  }
  case CXCursor_MemberRefExpr:
  case CXCursor_ArraySubscriptExpr:
  case CXCursor_CompoundLiteralExpr:
  case CXCursor_StringLiteral:
    return true;
  default:
    return false;
  }
}

bool is_compound_literal(CXCursor expression) {
  return expression.kind == CXCursor_CompoundLiteralExpr &&
         !is_vector_type(canonical_type(expression));
}

SourceType layout_of_value(CXCursor expression) {
  const CXType type = canonical_type(expression);
  if (!is_array_type(type) || is_array(expression))
    return layout_of(clang_getCursorType(expression), expression);
  return {.kind = SourceType::Kind::pointer,
          .name = "void *",
          .size = recording::pointer_size,
          .alignment = recording::pointer_size,
          .target_space = space_of(type)};
}

std::optional<Pointee> pointee_of(CXCursor expression) {
  const CXType written = clang_getCursorType(expression);
  const CXType canonical = clang_getCanonicalType(written);
  // A typedef of the target is kept where it can be, as it may lower the alignment.
  const CXType type = written.kind == canonical.kind ? written : canonical;
  if (type.kind == CXType_Pointer)
    return Pointee{clang_getPointeeType(type), space_of(clang_getPointeeType(type))};
  if (is_array_type(type))
    return Pointee{clang_getElementType(type), space_of(type)};
  return std::nullopt;
}

std::optional<CXCursor> own_callee(CXCursor call) {
  if (call.kind != CXCursor_CallExpr)
    return std::nullopt;
  const CXCursor callee = clang_getCursorDefinition(clang_getCursorReferenced(call));
  if (callee.kind != CXCursor_FunctionDecl || !is_users(callee))
    return std::nullopt;
  return callee;
}

std::optional<Lvalue> read_lvalue(const TranslationUnit& unit, CXCursor expression) {
  expression = without_transparent(expression);
  if (expression.kind == CXCursor_DeclRefExpr) {
    const CXCursor variable = definition_of(expression);
    if (variable.kind != CXCursor_VarDecl && variable.kind != CXCursor_ParmDecl)
      return std::nullopt;
    return Lvalue{variable};
  }
  if (expression.kind == CXCursor_MemberRefExpr)
    return read_member(unit, expression);
  if (expression.kind == CXCursor_ArraySubscriptExpr)
    return read_subscript(unit, expression);
  if (expression.kind == CXCursor_UnaryOperator && operator_of(unit, expression) == "*")
    return target_of(operands_of(expression).at(0));
  if (const std::string_view selector = selector_of(unit, expression); !selector.empty()) {
    const CXCursor base = operands_of(expression).at(0);
    const auto width = static_cast<std::size_t>(clang_getNumElements(selected_type(base)));
    return with_step(read_selected(unit, base),
                     {Step::Kind::components, std::string(selector), clang_getNullCursor(), width});
  }
  return std::nullopt;
}

} // namespace cldbg::instrument
