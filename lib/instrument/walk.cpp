#include "lib/instrument/walk.hpp"

#include "lib/instrument/barriers.hpp"
#include "lib/source/inspect/declarations.hpp"
#include "lib/source/inspect/type_names.hpp"
#include "lib/source/inspect/types.hpp"
#include "lib/support/text.hpp"

#include <algorithm>
#include <set>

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
  case CXCursor_ForStmt: return Kind::for_loop;
  case CXCursor_WhileStmt: return Kind::while_loop;
  case CXCursor_DoStmt: return Kind::do_loop;
  case CXCursor_ReturnStmt: return Kind::function_return;
  case CXCursor_BreakStmt: case CXCursor_ContinueStmt: case CXCursor_GotoStmt: return Kind::jump;
  default: return clang_isExpression(statement.kind) ? Kind::expression : Kind::other;
    // clang-format on
  }
}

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

// Like gdb, do not stop at what makes no code.
bool makes_code(const Statement& statement) {
  if (statement.kind == Kind::declaration)
    return std::ranges::any_of(children_of(statement.cursor), has_initializer);
  return statement.kind != Kind::block && statement.kind != Kind::label &&
         statement.cursor.kind != CXCursor_NullStmt;
}

class FunctionWalk final : public Scope {
public:
  FunctionWalk(const TranslationUnit& unit, const Barriers& barriers, Hooks& hooks,
               Outline& outline)
      : unit_(unit), barriers_(barriers), hooks_(hooks), outline_(outline) {}

  void walk(CXCursor cursor) {
    const CXCursor body = children_of(cursor).back();
    const std::string name = name_of(cursor);
    const Span braces = span_of(body);
    const Function& function =
        outline_.functions.emplace_back(Function{.number = outline_.functions.size(),
                                                 .name = name,
                                                 .cursor = cursor,
                                                 .body = braces,
                                                 .entry = entry_of(braces),
                                                 .file = unit_.place_at(braces.begin).file,
                                                 .first_line = line_at(span_of(cursor).begin),
                                                 .last_line = line_at(braces.end),
                                                 .is_kernel = is_kernel(cursor),
                                                 .is_called = barriers_.is_called(name),
                                                 .has_barriers = barriers_.within(body),
                                                 .may_switch = barriers_.may_switch_in(name)});
    if (!has_own_braces(braces))
      return;
    hooks_.enter_function(function);
    for (const CXCursor parameter : children_of(cursor))
      if (parameter.kind == CXCursor_ParmDecl)
        declare(parameter, nullptr, function.last_line);
    taken_ = 0;
    walk_statement(body, nullptr, false);
    hooks_.leave_function(function);
  }

  std::vector<const Variable*> visible() const override {
    std::vector<const Variable*> variables;
    std::set<std::string_view> inner;
    for (auto name = names_.rbegin(); name != names_.rend(); ++name)
      if (inner.insert(name->text).second && name->variable)
        variables.push_back(name->variable);
    return variables;
  }

private:
  struct Name {
    std::string text;
    const Variable* variable = nullptr; // Null for a typedef, which only hides a variable.
  };

  unsigned line_at(unsigned offset) const { return unit_.place_at(offset).line; }

  bool has_own_braces(Span block) const {
    return block.begin < block.end && unit_.text(block).starts_with('{') &&
           unit_.text(block).ends_with('}');
  }

  // Several statements may start in one macro, and only the first has a place of its own.
  bool has_own_start(unsigned start) const {
    const std::string_view ends_of_code = ";{}:";
    return start > taken_ ||
           (start == taken_ && ends_of_code.find(unit_.text()[taken_ - 1]) != ends_of_code.npos);
  }

  // After the brace, except that a floating-point pragma must stay first in its block.
  unsigned entry_of(Span body) const {
    const std::string_view rest = trim(unit_.text().substr(body.begin + 1, 1000));
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (line.starts_with("#") && line.find("FP_CONTRACT") != line.npos)
      return line.data() + line.size() + 1 - unit_.text().data();
    return body.begin + 1;
  }

  // libclang leaves out the final semicolon, and the "#" of a loop's pragma.
  Span whole_span_of(CXCursor statement) const {
    Span span = span_of(statement);
    const std::size_t line = unit_.text().rfind('\n', span.begin) + 1;
    if (trim(unit_.text().substr(line, span.begin - line)).starts_with("#"))
      span.begin = line;
    const auto rest = unit_.tokens({span.end, static_cast<unsigned>(unit_.text().size())});
    if (!unit_.text(span).ends_with(';') && statement.kind != CXCursor_CompoundStmt &&
        !rest.empty() && rest[0].text == ";")
      span.end = rest[0].end();
    return span;
  }

  Statement describe(CXCursor written, const Statement* parent, bool is_in_block) const {
    const CXCursor cursor = without_attributes(written);
    const Span own = span_of(cursor);
    const Place start = unit_.place_at(own.begin);
    Statement statement = {.kind = kind_of(cursor),
                           .cursor = cursor,
                           .span = whole_span_of(written),
                           .parent = parent,
                           .file = start.file,
                           .first_line = start.line,
                           .last_line = start.line,
                           .is_in_block = is_in_block,
                           .reaches_barrier = barriers_.within(cursor),
                           .calls_own_function = barriers_.calls_own_function(cursor)};
    const bool has_place = has_own_start(span_of(written).begin);
    statement.makes_code = has_place && makes_code(statement);
    if (statement.kind == Kind::block && !(has_place && has_own_braces(own))) {
      statement.kind = Kind::other;
      statement.makes_code = has_place;
    }
    if (statement.kind == Kind::expression || statement.kind == Kind::declaration ||
        statement.kind == Kind::function_return)
      statement.last_line = std::max(start.line, line_at(own.end));
    return statement;
  }

  void walk_statement(CXCursor cursor, const Statement* parent, bool is_in_block) {
    const Statement statement = describe(cursor, parent, is_in_block);
    const std::size_t outer_names = names_.size();
    hooks_.enter_statement(statement, *this);
    taken_ = span_of(statement.cursor).begin + 1;
    walk_parts(statement);
    taken_ = std::max(taken_, span_of(cursor).end);
    hooks_.leave_statement(statement, *this);
    if (statement.kind != Kind::declaration && statement.kind != Kind::label)
      names_.resize(outer_names);
  }

  void walk_parts(const Statement& statement) {
    const std::vector<CXCursor> parts = children_of(statement.cursor);
    switch (statement.kind) {
    case Kind::block:
      for (const CXCursor part : parts)
        walk_statement(part, &statement, true);
      break;
    case Kind::label:
      walk_statement(parts.back(), &statement, statement.is_in_block);
      break;
    case Kind::declaration:
      declare_all(statement.cursor, statement, line_at(statement.parent->span.end));
      break;
    case Kind::expression:
      walk_expression(statement.cursor, Role::statement, statement);
      break;
    case Kind::function_return:
      for (const CXCursor value : parts)
        walk_expression(value, Role::returned, statement);
      break;
    case Kind::if_else:
    case Kind::switch_cases:
      walk_expression(parts[0], Role::condition, statement);
      for (const CXCursor branch : std::span(parts).subspan(1))
        walk_statement(branch, &statement, false);
      break;
    case Kind::for_loop:
    case Kind::while_loop:
      for (const CXCursor part : std::span(parts).first(parts.size() - 1))
        walk_loop_head(part, statement);
      walk_statement(parts.back(), &statement, false);
      break;
    case Kind::do_loop:
      walk_statement(parts[0], &statement, false);
      walk_expression(parts.back(), Role::condition, statement);
      break;
    default:
      break;
    }
  }

  // libclang leaves out the parts that a "for" lacks, so the semicolons tell which one this is.
  void walk_loop_head(CXCursor part, const Statement& loop) {
    const auto before = unit_.tokens({span_of(loop.cursor).begin, span_of(part).begin});
    const std::string_view keyword = loop.kind == Kind::for_loop ? "for" : "while";
    if (part.kind == CXCursor_DeclStmt) {
      declare_all(part, loop, line_at(span_of(loop.cursor).end));
    } else if (before.size() > 1 && before[0].text == keyword) { // Else a macro has made it.
      const auto semicolons = std::ranges::count(before, ";", &Token::text);
      Role role = semicolons == 0 ? Role::loop_start : Role::loop_step;
      if (semicolons == 1 || loop.kind == Kind::while_loop)
        role = Role::condition;
      walk_expression(part, role, loop);
    }
    taken_ = std::max(taken_, span_of(part).end);
  }

  void walk_expression(CXCursor cursor, Role role, const Statement& statement,
                       const Expression* parent = nullptr) {
    const Expression expression = {role, cursor, span_of(cursor), parent, statement};
    if (hooks_.enter_expression(expression, *this) && cursor.kind != CXCursor_UnaryExpr)
      for (const CXCursor operand : children_of(cursor))
        if (clang_isExpression(operand.kind))
          walk_expression(operand, Role::operand, statement, &expression);
    hooks_.leave_expression(expression, *this);
    taken_ = std::max(taken_, expression.span.end);
  }

  void declare_all(CXCursor declarations, const Statement& statement, unsigned last_line) {
    for (const CXCursor declaration : children_of(declarations)) {
      if (declaration.kind == CXCursor_TypedefDecl)
        names_.push_back({name_of(declaration)});
      if (declaration.kind != CXCursor_VarDecl)
        continue;
      declare(declaration, &statement, last_line);
      if (has_initializer(declaration) && clang_Cursor_hasVarDeclGlobalStorage(declaration) == 0)
        walk_expression(clang_Cursor_getVarDeclInitializer(declaration), Role::initializer,
                        statement);
    }
  }

  void declare(CXCursor cursor, const Statement* statement, unsigned last_line) {
    const bool is_parameter = cursor.kind == CXCursor_ParmDecl;
    const bool is_data = is_addressable(cursor);
    const Variable& variable = outline_.variables.emplace_back(
        Variable{.number = outline_.variables.size(),
                 .function = outline_.functions.size() - 1,
                 .name = name_of(cursor),
                 .cursor = cursor,
                 .type = variable_layout(cursor),
                 .type_name = is_data ? file_scope_type_name(cursor) : "",
                 .space = is_parameter ? AddressSpace::private_memory
                                       : space_of(clang_getCursorType(cursor)),
                 .first_line = presumed_place_of(clang_getCursorLocation(cursor)).line,
                 .last_line = last_line,
                 .is_parameter = is_parameter,
                 .has_initializer = has_initializer(cursor),
                 .is_addressable = is_data});
    names_.push_back({variable.name, &variable});
    hooks_.declare(variable, statement);
  }

  const TranslationUnit& unit_;
  const Barriers& barriers_;
  Hooks& hooks_;
  Outline& outline_;
  std::vector<Name> names_;
  unsigned taken_ = 0; // The text before this offset belongs to code that has been walked.
};

} // namespace

Outline walk(const TranslationUnit& unit, Hooks& hooks) {
  const Barriers barriers(unit);
  Outline outline;
  for (const CXCursor function : children_of(unit.root()))
    if (function.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(function) &&
        is_users(function))
      FunctionWalk(unit, barriers, hooks, outline).walk(function);
  return outline;
}

} // namespace cldbg::instrument
