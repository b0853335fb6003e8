#include "lib/observe/instrument/statement_forms.hpp"

#include <algorithm>

namespace cldbg::instrument {
namespace {

using Kind = Statement::Kind;
using Role = Expression::Role;

Kind kind_of(CXCursor statement) {
  switch (statement.kind) {
  // clang-format off
  case CXCursor_CompoundStmt: return Kind::block;
  case CXCursor_CaseStmt: case CXCursor_DefaultStmt: case CXCursor_LabelStmt: return Kind::label;
  case CXCursor_DeclStmt: return Kind::declaration;
  case CXCursor_IfStmt: return Kind::if_else;
  case CXCursor_SwitchStmt: return Kind::switch_cases;
  case CXCursor_ForStmt: case CXCursor_CXXForRangeStmt: return Kind::for_loop;
  case CXCursor_WhileStmt: return Kind::while_loop;
  case CXCursor_DoStmt: return Kind::do_loop;
  case CXCursor_ReturnStmt: return Kind::function_return;
  case CXCursor_BreakStmt: case CXCursor_ContinueStmt: case CXCursor_GotoStmt: return Kind::jump;
  case CXCursor_GCCAsmStmt: return Kind::assembler;
  default: return clang_isExpression(statement.kind) ? Kind::expression : Kind::other;
    // clang-format on
  }
}

// Like gdb, do not stop at what makes no code.
bool makes_code(const Statement& statement) {
  if (statement.kind == Kind::declaration)
    return std::ranges::any_of(children_of(statement.cursor), has_initializer);
  return statement.kind != Kind::block && statement.kind != Kind::label &&
         statement.cursor.kind != CXCursor_NullStmt;
}

bool holds_statements(Kind kind) {
  return kind == Kind::label || kind == Kind::if_else || kind == Kind::switch_cases ||
         kind == Kind::for_loop || kind == Kind::while_loop;
}

// A loop's pragma is no token, so the loop starts right after the code before it.
unsigned start_of(const TranslationUnit& unit, CXCursor statement) {
  const unsigned own = span_of(statement).begin;
  if (statement.kind != CXCursor_UnexposedStmt)
    return own;
  return after_leading_pragmas(unit, unit.tokens({0, own}).back().end());
}

// libclang leaves out the final semicolon, except a declaration's.
unsigned end_of(const TranslationUnit& unit, CXCursor written) {
  const unsigned end = span_of(written).end;
  const auto rest = unit.tokens_from(end);
  if (rest.empty() || rest[0].text != ";" || unit.text()[end - 1] == ';')
    return end;
  if (unit.text()[end - 1] != '}')
    return rest[0].end();
  CXCursor last = without_attributes(written);
  while (holds_statements(kind_of(last)))
    last = without_attributes(children_of(last).back());
  return last.kind == CXCursor_CompoundStmt ? end : rest[0].end();
}

} // namespace

// libclang shows a loop with "#pragma unroll" or an attribute inside a statement without a kind.
CXCursor without_attributes(CXCursor statement) {
  if (statement.kind != CXCursor_UnexposedStmt)
    return statement;
  const std::vector<CXCursor> inner = children_of(statement);
  return inner.size() == 1 ? inner[0] : statement;
}

bool has_initializer(CXCursor declaration) {
  return declaration.kind == CXCursor_VarDecl &&
         !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration));
}

Span block_around(const Statement& statement) {
  const Statement* holder = &statement;
  while (holder->kind == Kind::label ||
         (holder->kind != Kind::block && !holder->is_loop() && !holds_statements(holder->kind)))
    holder = holder->parent;
  return holder->span;
}

unsigned after_leading_pragmas(const TranslationUnit& unit, unsigned offset) {
  const std::string_view gap = unit.text({offset, unit.tokens_from(offset).front().offset});
  std::size_t end = 0;
  for (const char* pragma : {"FP_CONTRACT", "#pragma clang fp "})
    if (const std::size_t at = gap.rfind(pragma); at != gap.npos)
      end = std::max(end, std::min(gap.find("\n\n", at), gap.rfind('\n')) + 1);
  return offset + end;
}

unsigned end_of_head(const TranslationUnit& unit, CXCursor statement) {
  int depth = 0;
  for (const Token& token : unit.tokens(span_of(statement))) {
    depth += (token.text == "(") - (token.text == ")");
    if (depth == 0 && token.text == ")")
      return token.end();
  }
  return 0;
}

Statement describe(const TranslationUnit& unit, const Barriers& barriers, CXCursor written,
                   const Statement* parent, bool is_in_block) {
  const CXCursor cursor = without_attributes(written);
  const Span own = span_of(cursor);
  const Place start = unit.place_at(own.begin);
  Statement statement = {.kind = kind_of(cursor),
                         .cursor = cursor,
                         .span = {start_of(unit, written), end_of(unit, written)},
                         .parent = parent,
                         .file = start.file,
                         .first_line = start.line,
                         .last_line = start.line,
                         .is_in_block = is_in_block,
                         .reaches_barrier = barriers.within(cursor),
                         .calls_own_function = barriers.calls_own_function(cursor)};
  statement.makes_code = makes_code(statement);
  const bool is_simple = statement.kind == Kind::expression ||
                         statement.kind == Kind::declaration ||
                         statement.kind == Kind::function_return;
  if (const Place end = unit.place_at(own.end - 1); is_simple && end.file == start.file)
    statement.last_line = std::max(start.line, end.line);
  return statement;
}

unsigned omitted_test_in(const TranslationUnit& unit, Span head) {
  const auto tokens = unit.tokens(head);
  const auto first = std::ranges::adjacent_find(tokens, [](const Token& one, const Token& next) {
    return one.text == ";" && next.text == ";";
  });
  return first == tokens.end() ? 0 : first[1].offset;
}

// libclang leaves out the parts that a "for" lacks, so the semicolons beside one tell which it
// is.
Role role_in_head(const TranslationUnit& unit, const Statement& statement, Span head, Span part) {
  const bool is_first = unit.tokens({head.begin, part.begin}).back().text != ";";
  const bool is_last = unit.tokens_from(part.end).front().text != ";";
  if (statement.kind != Kind::for_loop)
    return is_last ? Role::condition : Role::loop_start;
  if (is_first)
    return Role::loop_start;
  return is_last ? Role::loop_step : Role::condition;
}

} // namespace cldbg::instrument
