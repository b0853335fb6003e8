#include "lib/observe/instrument/small_branches.hpp"

#include "lib/observe/instrument/syntax.hpp"

#include <algorithm>

namespace cldbg::instrument {
namespace {

constexpr unsigned most_tokens = 100;

bool only_computes(const TranslationUnit& unit, CXCursor expression, bool may_write) {
  const CXTypeKind type = clang_getCanonicalType(clang_getCursorType(expression)).kind;
  const std::string_view operation = operator_of(unit, expression);
  const bool writes = expression.kind == CXCursor_CompoundAssignOperator || operation == "=" ||
                      operation == "++" || operation == "--";
  if (type < CXType_Bool || type > CXType_Double || expression.kind == CXCursor_StmtExpr ||
      own_callee(expression) || (writes && !may_write))
    return false;
  std::vector<CXCursor> operands = operands_of(expression);
  if (expression.kind == CXCursor_CallExpr)
    operands.erase(operands.begin());
  return std::ranges::all_of(operands, [&](CXCursor it) { return only_computes(unit, it, false); });
}

bool is_small_part(const TranslationUnit& unit, CXCursor part, bool is_statement) {
  if (clang_isExpression(part.kind))
    return only_computes(unit, part, is_statement);
  const std::vector<CXCursor> parts = children_of(part);
  for (std::size_t at = 0; at < parts.size(); ++at)
    if (!is_small_part(unit, parts[at], part.kind == CXCursor_CompoundStmt || at > 0))
      return false;
  return part.kind == CXCursor_CompoundStmt || part.kind == CXCursor_IfStmt;
}

} // namespace

bool has_small_branches(const TranslationUnit& unit, CXCursor if_statement) {
  const std::vector<CXCursor> parts = children_of(if_statement);
  return unit.tokens({span_of(parts.at(0)).end, span_of(if_statement).end}).size() <= most_tokens &&
         std::all_of(parts.begin() + 1, parts.end(),
                     [&](CXCursor it) { return is_small_part(unit, it, true); });
}

} // namespace cldbg::instrument
