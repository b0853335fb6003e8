#include "lib/observe/instrument/checks/statements.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace cldbg::instrument::checker {
namespace {

using StatementKind = Statement::Kind;
using ExpressionRole = Expression::Role;

bool has_statement_expression(std::span<const Token> tokens) {
  return std::ranges::adjacent_find(tokens, [](const Token& one, const Token& next) {
           return one.text == "(" && next.text == "{";
         }) != tokens.end();
}

} // namespace

CheckedFunction::CheckedFunction(CheckedProgram& program, const Collectives& collectives,
                                 const Function& function, bool is_launched)
    : program_(program), unit_(program.unit), collectives_(collectives), function_(function),
      is_launched_(is_launched), expressions_(program, collectives), code_(expressions_.code) {
  insert(function.entry);
}

std::string& CheckedFunction::edit(Span span, std::string text) {
  return edits_.emplace_back(Edit{span, std::move(text)}).text;
}

std::string& CheckedFunction::insert(unsigned offset, std::string text) {
  return edit({offset, offset}, std::move(text));
}

// The text of SPAN, which has all edits from FIRST_EDIT on. Those are then dropped.
std::string CheckedFunction::take_edited(Span span, std::size_t first_edit) {
  Rewriter rewriter(unit_.text(span));
  for (std::size_t at = first_edit; at < edits_.size(); ++at) {
    const auto& [place, text] = edits_[at];
    if (place.begin == place.end)
      rewriter.insert(place.begin - span.begin, text);
    else
      rewriter.replace({place.begin - span.begin, place.end - span.begin}, text);
  }
  edits_.resize(first_edit);
  return rewriter.result();
}

// It is declared at the function's start, so no jump can skip it.
std::string CheckedFunction::new_variable(const std::string& type, const std::string& start) {
  std::string name = fmt::format("__cldbg_v{}", own_variables_++);
  code_.declarations += fmt::format("{} {} = {}; ", type, name, start);
  return name;
}

std::string CheckedFunction::as_statement(const std::function<void()>& make) {
  const std::string steps = code_.apart(make);
  return steps == FunctionCode::nothing ? "" : steps + "; ";
}

// A macro, as what a function must do on leaving is known only at its end.
std::string CheckedFunction::leaving() const {
  return fmt::format("__cldbg_leave_{}", function_.body.begin);
}

// A function that comes to its closing brace gives an unwritten value.
std::string CheckedFunction::missing_result() {
  const CXType type = clang_getCanonicalType(clang_getCursorResultType(function_.cursor));
  if (type.kind == CXType_Void || !program_.follows_values())
    return "";
  if (type.kind != CXType_Record)
    return passed_value(0).unwritten + " = ~0u; ";
  const std::size_t size = clang_Type_getSizeOf(type);
  return fmt::format("__cldbg_set_bytes(__cldbg_marks({}), {}, 1); ",
                     program_.result_marks(function_.cursor, size), size);
}

std::string CheckedFunction::finish(Rewriter& rewriter) {
  std::string& start = edits_.front().text;
  start = is_launched_ ? "__cldbg_begin; " : "";
  if (has_result_variable_)
    start += unqualified_type_of("*(" + spelling_of(clang_getCursorResultType(function_.cursor)) +
                                 "*)0") +
             " __cldbg_result; ";
  start += code_.declarations + prologue_;
  insert(function_.body.end - 1, leaving() + "; " + missing_result());
  rewriter.replace(function_.body, take_edited(function_.body, 0));

  std::string steps = end_lives(0);
  if (collectives_.in(function_.body) != Together::no)
    steps += leave_scope(function_.body.end) + ", ";
  if (is_launched_)
    steps += "__cldbg_find_if(1, __cldbg_me->open_copy), ";
  return fmt::format("#define {} ({}(void)0)\n", leaving(), steps);
}

void CheckedFunction::enter_statement(const Statement& statement, const Scope&) {
  program_.statement = {statement.file, statement.first_line};
  OpenStatement& open = open_.emplace_back(
      OpenStatement{&statement, &insert(statement.span.begin), "", variables_.size()});
  const CXCursorKind kind = statement.cursor.kind;
  if (statement.kind == StatementKind::assembler)
    check_assembler(open);
  if (statement.is_loop())
    begin_loop(open);
  if (kind == CXCursor_GotoStmt)
    check_goto(open);
  else if (statement.kind == StatementKind::jump ||
           statement.kind == StatementKind::function_return)
    put_off_jump(open);
  if (statement.kind == StatementKind::function_return && !open.is_put_off &&
      operands_of(statement.cursor).empty())
    *open.before += leaving() + "; ";
}

void CheckedFunction::leave_statement(const Statement& statement, const Scope&) {
  OpenStatement& open = open_.back();
  program_.statement = {statement.file, statement.first_line};
  if (statement.kind == StatementKind::for_loop && !open.has_condition) {
    const auto tokens = unit_.tokens(span_of(statement.cursor));
    const auto is_empty = [](const Token& one, const Token& next) {
      return one.text == ";" && next.text == ";";
    };
    insert(std::ranges::adjacent_find(tokens, is_empty)->end(), loop_condition(open, "1"));
  }
  const bool ends_scope = statement.kind == StatementKind::block || statement.is_loop();
  if (ends_scope && statement.parent && !statement.gives_value)
    if (const std::string steps = end_lives(open.first_variable); !steps.empty())
      open.after = steps + "(void)0; " + open.after;
  std::string& before = *open.before;
  if (!statement.is_in_block && !(before.empty() && open.after.empty())) {
    before = "{ " + before;
    open.after += "}";
  } else if (!before.empty()) {
    before = "; " + before; // A declaration cannot follow a label.
  }
  if (!before.empty() && trim(unit_.text(statement.span)).starts_with('#'))
    before += "\n"; // As "#pragma unroll" must start a line.
  insert(statement.span.end, open.after);
  open_.pop_back();
}

// The walk enters only an expression that holds statements.
bool CheckedFunction::enter_expression(const Expression& expression, const Scope&) {
  if (expression.role == ExpressionRole::assembler_operand)
    return false;
  if (expression.cursor.kind == CXCursor_StmtExpr)
    first_edits_.push_back(edits_.size());
  open_expressions_ += !expression.parent;
  return expression.parent || has_statement_expression(unit_.tokens(expression.span));
}

void CheckedFunction::leave_expression(const Expression& expression, const Scope&) {
  if (expression.cursor.kind == CXCursor_StmtExpr) {
    expressions_.statement_expressions[expression.cursor] = {
        take_edited(expression.span, first_edits_.back()), std::exchange(block_value_, {})};
    first_edits_.pop_back();
  }
  if (expression.parent || expression.role == ExpressionRole::assembler_operand)
    return;
  program_.statement = {expression.statement.file, expression.statement.first_line};
  edit(expression.span, translate(expression));
  *open_.back().before += std::exchange(code_.struct_declarations, "");
  if (--open_expressions_ == 0)
    code_.release_temporaries();
}

std::string CheckedFunction::translate(const Expression& expression) {
  const CXCursor cursor = expression.cursor;
  const Statement& statement = expression.statement;
  switch (expression.role) {
  case ExpressionRole::initializer:
    return initializer(cursor, initialized_.at(cursor));
  case ExpressionRole::condition:
    return condition(expression);
  case ExpressionRole::returned:
    return returned(cursor);
  default:
    if (statement.parent->gives_value && unit_.tokens_from(statement.span.end)[0].text == "}") {
      block_value_ = expressions_.held(expressions_.value(cursor), cursor);
      // A struct's temporary must outlive this statement and its block.
      *open_[open_.size() - 3].before += std::exchange(code_.struct_declarations, "");
    } else {
      expressions_.discarded = cursor;
      expressions_.value(cursor);
    }
    return code_.take_steps();
  }
}

std::string CheckedFunction::returned(CXCursor expression) {
  const Value result = expressions_.value(expression);
  const SourceType type = layout_of_value(expression);
  if (is_aggregate(type) && program_.follows_values())
    expressions_.memory.copy_marks(program_.result_marks(function_.cursor, type.size), result,
                                   type.size);
  else if (!is_aggregate(type) && type.name != "void")
    pass_value(0, result, type, expressions_);
  if (!open_.back().is_put_off)
    code_.step(leaving());
  return code_.take_steps(result.text);
}

} // namespace cldbg::instrument::checker
