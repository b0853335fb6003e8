#include "lib/observe/instrument/walk.hpp"

#include "lib/observe/instrument/barriers.hpp"
#include "lib/opencl/source/inspect/declarations.hpp"
#include "lib/opencl/source/inspect/type_names.hpp"
#include "lib/opencl/source/inspect/types.hpp"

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
  case CXCursor_ForStmt: case CXCursor_CXXForRangeStmt: return Kind::for_loop;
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

bool holds_statements(Kind kind) {
  return kind == Kind::label || kind == Kind::if_else || kind == Kind::switch_cases ||
         kind == Kind::for_loop || kind == Kind::while_loop;
}

// sizeof and vec_step do not evaluate their operand, and a block or a lambda is walked by itself.
bool has_evaluated_operands(CXCursor expression) {
  return expression.kind != CXCursor_UnaryExpr && expression.kind != CXCursor_BlockExpr &&
         expression.kind != CXCursor_LambdaExpr;
}

class FunctionWalk final : public Scope {
public:
  FunctionWalk(const TranslationUnit& unit, const Barriers& barriers, Hooks& hooks,
               Outline& outline)
      : unit_(unit), barriers_(barriers), hooks_(hooks), outline_(outline) {}

  void walk(CXCursor cursor, CXCursor body) {
    const Span braces = span_of(body);
    const Span head = {span_of(cursor).begin, braces.begin};
    const Place start = unit_.place_at(head.begin);
    const std::string name = clang_isExpression(cursor.kind) ? "" : name_of(cursor);
    const Function& function = outline_.functions.emplace_back(
        Function{.number = outline_.functions.size(),
                 .name = name,
                 .cursor = cursor,
                 .body = braces,
                 .entry = after_leading_pragmas(braces.begin + 1),
                 .file = start.file,
                 .first_line = start.line,
                 .last_line = line_at(braces.end - 1),
                 .is_kernel = is_kernel(cursor),
                 .is_called = name.empty() || barriers_.is_called(name),
                 .has_barriers = barriers_.within(body),
                 .may_switch = barriers_.may_switch_in(cursor)});
    // The compiler must be able to run it, and so it can hold no call of an emitter's.
    if (unit_.is_cxx() && std::ranges::count(unit_.tokens(head), "constexpr", &Token::text) > 0)
      return;
    hooks_.enter_function(function);
    for (const CXCursor parameter : children_of(cursor))
      if (parameter.kind == CXCursor_ParmDecl)
        declare(parameter, nullptr, braces.end);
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
    const Variable* variable = nullptr; // Null for a type or an enumerator, which only hides one.
  };

  unsigned line_at(unsigned offset) const { return unit_.place_at(offset).line; }

  // OFFSET, unless a floating-point pragma follows, which must stay first in its block.
  unsigned after_leading_pragmas(unsigned offset) const {
    const std::string_view gap = unit_.text({offset, unit_.tokens_from(offset).front().offset});
    std::size_t end = 0;
    for (const char* pragma : {"FP_CONTRACT", "#pragma clang fp "})
      if (const std::size_t at = gap.rfind(pragma); at != gap.npos)
        end = std::max(end, gap.find("\n\n", at) + 1);
    return offset + end;
  }

  // A loop's pragma is no token, so the loop starts right after the code before it.
  unsigned start_of(CXCursor statement) const {
    const unsigned own = span_of(statement).begin;
    if (statement.kind != CXCursor_UnexposedStmt)
      return own;
    return after_leading_pragmas(unit_.tokens({0, own}).back().end());
  }

  // libclang leaves out the final semicolon, except a declaration's.
  unsigned end_of(CXCursor written) const {
    const unsigned end = span_of(written).end;
    const auto rest = unit_.tokens_from(end);
    if (rest.empty() || rest[0].text != ";" || unit_.text()[end - 1] == ';')
      return end;
    if (unit_.text()[end - 1] != '}')
      return rest[0].end();
    CXCursor last = without_attributes(written);
    while (holds_statements(kind_of(last)))
      last = without_attributes(children_of(last).back());
    return last.kind == CXCursor_CompoundStmt ? end : rest[0].end();
  }

  // Where the parentheses after a statement's keyword end.
  unsigned end_of_head(CXCursor statement) const {
    int depth = 0;
    for (const Token& token : unit_.tokens(span_of(statement))) {
      depth += (token.text == "(") - (token.text == ")");
      if (depth == 0 && token.text == ")")
        return token.end();
    }
    return 0;
  }

  Statement describe(CXCursor written, const Statement* parent, bool is_in_block) const {
    const CXCursor cursor = without_attributes(written);
    const Span own = span_of(cursor);
    const Place start = unit_.place_at(own.begin);
    Statement statement = {.kind = kind_of(cursor),
                           .cursor = cursor,
                           .span = {start_of(written), end_of(written)},
                           .parent = parent,
                           .file = start.file,
                           .first_line = start.line,
                           .last_line = start.line,
                           .is_in_block = is_in_block,
                           .reaches_barrier = barriers_.within(cursor),
                           .calls_own_function = barriers_.calls_own_function(cursor)};
    statement.makes_code = makes_code(statement);
    const bool is_simple = statement.kind == Kind::expression ||
                           statement.kind == Kind::declaration ||
                           statement.kind == Kind::function_return;
    if (const Place end = unit_.place_at(own.end - 1); is_simple && end.file == start.file)
      statement.last_line = std::max(start.line, end.line);
    return statement;
  }

  void walk_statement(CXCursor cursor, const Statement* parent, bool is_in_block) {
    walk_statement(describe(cursor, parent, is_in_block));
  }

  void walk_statement(const Statement& statement) {
    const std::size_t outer_names = names_.size();
    hooks_.enter_statement(statement, *this);
    walk_parts(statement);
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
      declare_all(statement.cursor, statement);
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
    case Kind::for_loop:
    case Kind::while_loop:
      walk_head_and_branches(statement, parts);
      break;
    case Kind::do_loop:
      walk_statement(parts[0], &statement, false);
      walk_expression(parts.back(), Role::condition, statement);
      break;
    default:
      break;
    }
  }

  void walk_head_and_branches(const Statement& statement, const std::vector<CXCursor>& parts) {
    const Span head = {span_of(statement.cursor).begin, end_of_head(statement.cursor)};
    unsigned walked = 0; // C++ shows the variable in "while (int n = next())" as a condition too.
    for (const CXCursor part : parts) {
      const Span span = span_of(without_attributes(part));
      if (span.begin >= head.end)
        walk_statement(part, &statement, false);
      else if (part.kind == CXCursor_DeclStmt)
        declare_all(part, statement);
      else if (part.kind == CXCursor_VarDecl)
        declare(part, &statement, statement.span.end);
      else if (clang_isExpression(part.kind) && span.begin >= walked)
        walk_expression(part, role_in_head(statement, head, span), statement);
      walked = std::max(walked, span.end);
    }
  }

  // libclang leaves out the parts that a "for" lacks, so the semicolons beside one tell which it
  // is.
  Role role_in_head(const Statement& statement, Span head, Span part) const {
    const bool is_first = unit_.tokens({head.begin, part.begin}).back().text != ";";
    const bool is_last = unit_.tokens_from(part.end).front().text != ";";
    if (statement.kind != Kind::for_loop)
      return is_last ? Role::condition : Role::loop_start;
    if (is_first)
      return Role::loop_start;
    return is_last ? Role::loop_step : Role::condition;
  }

  void walk_expression(CXCursor cursor, Role role, const Statement& statement,
                       const Expression* parent = nullptr) {
    const Expression expression = {role, cursor, span_of(cursor), parent, statement};
    if (hooks_.enter_expression(expression, *this) && has_evaluated_operands(cursor))
      for (const CXCursor operand : children_of(cursor)) {
        if (clang_isExpression(operand.kind)) {
          walk_expression(operand, Role::operand, statement, &expression);
        } else if (operand.kind == CXCursor_CompoundStmt) {
          Statement block = describe(operand, &statement, false);
          block.gives_value = true;
          walk_statement(block);
        }
      }
    hooks_.leave_expression(expression, *this);
  }

  void declare_all(CXCursor declarations, const Statement& statement) {
    const Statement* holder = &statement;
    while (holder->kind == Kind::declaration || holder->kind == Kind::label)
      holder = holder->parent;
    for (const CXCursor declaration : children_of(declarations)) {
      if (declaration.kind != CXCursor_VarDecl) {
        add_other_names(declaration);
        continue;
      }
      declare(declaration, &statement, holder->span.end);
      if (has_initializer(declaration) && clang_Cursor_hasVarDeclGlobalStorage(declaration) == 0)
        walk_expression(clang_Cursor_getVarDeclInitializer(declaration), Role::initializer,
                        statement);
    }
  }

  void add_other_names(CXCursor declaration) {
    if (declaration.kind == CXCursor_EnumDecl)
      for (const CXCursor enumerator : children_of(declaration))
        names_.push_back({name_of(enumerator)});
    else if (declaration.kind != CXCursor_StructDecl && declaration.kind != CXCursor_UnionDecl)
      names_.push_back({name_of(declaration)});
  }

  void declare(CXCursor cursor, const Statement* statement, unsigned end_of_scope) {
    const bool is_parameter = cursor.kind == CXCursor_ParmDecl;
    const bool is_data = is_addressable(cursor);
    unsigned name = 0;
    clang_getFileLocation(clang_getCursorLocation(cursor), nullptr, nullptr, nullptr, &name);
    const Variable& variable = outline_.variables.emplace_back(
        Variable{.number = outline_.variables.size(),
                 .function = outline_.functions.size() - 1,
                 .name = name_of(cursor),
                 .cursor = cursor,
                 .type = variable_layout(cursor),
                 .type_name = is_data ? file_scope_type_name(cursor) : "",
                 .space = is_parameter ? AddressSpace::private_memory
                                       : space_of(clang_getCursorType(cursor)),
                 .scope = {name, end_of_scope},
                 .first_line = line_at(name),
                 .last_line = line_at(end_of_scope - 1),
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
};

} // namespace

Outline walk(const TranslationUnit& unit, Hooks& hooks) {
  const Barriers barriers(unit);
  Outline outline;
  for (const auto& [function, body] : function_bodies(unit))
    FunctionWalk(unit, barriers, hooks, outline).walk(function, body);
  return outline;
}

} // namespace cldbg::instrument
