#include "lib/observe/instrument/walk.hpp"

#include "lib/observe/instrument/assembler.hpp"
#include "lib/observe/instrument/statement_forms.hpp"
#include "lib/opencl/source/inspect/declarations.hpp"
#include "lib/opencl/source/inspect/type_names.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace cldbg::instrument {
namespace {

using Kind = Statement::Kind;
using Role = Expression::Role;
using SiteKind = recording::Site::Kind;

// sizeof and vec_step do not evaluate their operand, and a block or a lambda is walked by itself.
bool has_evaluated_operands(CXCursor expression) {
  return expression.kind != CXCursor_UnaryExpr && expression.kind != CXCursor_BlockExpr &&
         expression.kind != CXCursor_LambdaExpr;
}

bool has_call_site(CXCursor expression) {
  if (expression.kind != CXCursor_CallExpr)
    return false;
  const std::string name = name_of(expression);
  return name == "barrier" || name == "work_group_barrier" || name == "wait_group_events" ||
         own_callee(expression);
}

bool ends_in_only_return(CXCursor body) {
  std::size_t returns = 0;
  for_each_descendant(body, [&](CXCursor it) { returns += it.kind == CXCursor_ReturnStmt; });
  return returns == 1 && children_of(body).back().kind == CXCursor_ReturnStmt;
}

// Without a loop's pragma, so that it starts at the statement's site.
Span own_span(const Statement& statement) {
  return {span_of(statement.cursor).begin, statement.span.end};
}

class FunctionWalk final : public Scope {
public:
  FunctionWalk(Indexer& indexer, const Barriers& barriers, Hooks& hooks, Outline& outline)
      : unit_(indexer.unit), indexer_(indexer), barriers_(barriers), hooks_(&hooks),
        outline_(outline) {}

  void walk(CXCursor cursor, CXCursor body) {
    const Span braces = span_of(body);
    const Span head = {span_of(cursor).begin, braces.begin};
    const Place start = unit_.place_at(head.begin);
    const std::string name = clang_isExpression(cursor.kind) ? "" : name_of(cursor);
    Function& function = outline_.functions.emplace_back(
        Function{.number = outline_.functions.size(),
                 .name = name,
                 .cursor = cursor,
                 .body = braces,
                 .entry = after_leading_pragmas(unit_, braces.begin + 1),
                 .file = start.file,
                 .first_line = start.line,
                 .last_line = line_at(braces.end - 1),
                 .is_kernel = is_kernel(cursor),
                 .is_called = name.empty() || barriers_.is_called(name),
                 .has_barriers = barriers_.within(body),
                 .may_switch = barriers_.may_switch_in(cursor)});
    // The compiler must be able to run it, and so it can hold no call of an emitter's.
    const bool is_constexpr =
        unit_.is_cxx() && std::ranges::count(unit_.tokens(head), "constexpr", &Token::text) > 0;
    const bool is_wanted = !is_constexpr && hooks_->wants(function);
    function_ = indexer_.add_function(
        cursor, {name, indexer_.place_at(head.begin), function.last_line, function.is_kernel,
                 is_wanted && (function.is_kernel || !ends_in_only_return(body))});
    function.start_site = add_site(SiteKind::function_start, {head.begin, braces.begin + 1});
    function.end_site = end_site_ = add_site(SiteKind::function_end, {braces.end - 1, braces.end});
    if (!is_wanted)
      return;
    hooks_->enter_function(function);
    for (const CXCursor parameter : children_of(cursor))
      if (parameter.kind == CXCursor_ParmDecl)
        declare(parameter, nullptr, {head.begin, braces.end});
    indexer_.index.sites[function.start_site].innermost = innermost();
    walk_statement(body, nullptr, false);
    hooks_->leave_function(function);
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
    unsigned offset = 0;
    Id innermost = none;       // The last variable of the index, with this one.
    bool is_outermost = false; // A parameter, or declared in the body itself.
  };

  Id innermost() const { return names_.empty() ? none : names_.back().innermost; }

  // CODE is what runs from the site on, without the statements inside it.
  Id add_site(SiteKind kind, Span code, Anchor anchor, Span loop = {}) {
    const recording::Place place = indexer_.place_at(code.begin);
    const Place last = unit_.place_at(code.end - 1);
    const bool is_in_one_file = last.file == indexer_.index.files[place.file].name;
    indexer_.index.sites.push_back({kind,
                                    function_,
                                    place,
                                    is_in_one_file ? std::max(place.line, last.line) : place.line,
                                    innermost(),
                                    {loop.begin, loop.end}});
    outline_.anchors.push_back(std::move(anchor));
    return indexer_.index.sites.size() - 1;
  }
  Id add_site(SiteKind kind, Span code) { return add_site(kind, code, {code.begin}); }

  Id add_site(const Statement& statement) {
    Span code = span_of(statement.cursor);
    if (statement.kind == Kind::if_else || statement.kind == Kind::switch_cases)
      code.end = end_of_head(unit_, statement.cursor);
    else if (statement.last_line == statement.first_line)
      code.end = code.begin + 1;
    return add_site(SiteKind::statement, code,
                    {statement.span.begin,
                     statement.is_in_block ? Anchor::Kind::in_block : Anchor::Kind::as_body});
  }

  // The closing brace has the scope of the body's end, and is also reached from each "return".
  void note_way_to_end(const Statement& statement) {
    std::map<std::string, unsigned>& known_from = outline_.anchors[end_site_].known_from;
    const bool is_body = !statement.parent;
    if (is_body)
      indexer_.index.sites[end_site_].innermost = innermost();
    else if (statement.kind != Kind::function_return)
      return;
    for (const Name& name : names_)
      if (!name.is_outermost)
        known_from[name.text] = Anchor::never;
      else if (is_body)
        known_from.try_emplace(name.text, name.offset);
  }

  unsigned line_at(unsigned offset) const { return unit_.place_at(offset).line; }

  void walk_statement(CXCursor cursor, const Statement* parent, bool is_in_block) {
    walk_statement(describe(unit_, barriers_, cursor, parent, is_in_block));
  }

  void walk_statement(Statement statement) {
    const std::size_t outer_names = names_.size();
    if (statement.makes_code)
      statement.site = add_site(statement);
    hooks_->enter_statement(statement, *this);
    walk_parts(statement);
    note_way_to_end(statement);
    hooks_->leave_statement(statement, *this);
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
    case Kind::assembler:
      for (const AssemblerOperand& operand : assembler_operands(unit_, statement.cursor))
        walk_expression(operand.cursor, Role::assembler_operand, statement);
      break;
    case Kind::jump:
    case Kind::other:
      break;
    }
  }

  void walk_head_and_branches(const Statement& statement, const std::vector<CXCursor>& parts) {
    const Span head = {span_of(statement.cursor).begin, end_of_head(unit_, statement.cursor)};
    unsigned walked = 0; // C++ shows the variable in "while (int n = next())" as a condition too.
    unsigned omitted_test = statement.kind == Kind::for_loop ? omitted_test_in(unit_, head) : 0;
    for (const CXCursor part : parts) {
      const Span span = span_of(without_attributes(part));
      if (omitted_test && span.begin > omitted_test) {
        const unsigned offset = std::exchange(omitted_test, 0);
        hooks_->omitted_test(add_site(SiteKind::loop_condition, {offset, offset + 1},
                                      {offset, Anchor::Kind::as_test}, own_span(statement)),
                             statement, *this);
      }
      if (span.begin >= head.end)
        walk_statement(part, &statement, false);
      else if (part.kind == CXCursor_DeclStmt)
        declare_all(part, statement);
      else if (part.kind == CXCursor_VarDecl)
        declare(part, &statement, statement.span);
      else if (clang_isExpression(part.kind) && span.begin >= walked)
        walk_expression(part, role_in_head(unit_, statement, head, span), statement);
      walked = std::max(walked, span.end);
    }
  }

  void walk_expression(CXCursor cursor, Role role, const Statement& statement,
                       const Expression* parent = nullptr) {
    if (!expressions_.insert(cursor).second) // libclang shows "a" three times in "a ?: b".
      return;
    Expression expression = {role, cursor, span_of(cursor), parent, statement};
    index_expression(expression);
    // The index needs the operands even if the emitter does not.
    Hooks* const emitter = hooks_;
    if (!emitter->enter_expression(expression, *this))
      hooks_ = &no_hooks_;
    if (has_evaluated_operands(cursor))
      for (const CXCursor operand : children_of(cursor)) {
        if (clang_isExpression(operand.kind)) {
          walk_expression(operand, Role::operand, statement, &expression);
        } else if (operand.kind == CXCursor_CompoundStmt) {
          Statement block = describe(unit_, barriers_, operand, &statement, false);
          block.gives_value = true;
          walk_statement(block);
        }
      }
    hooks_ = emitter;
    hooks_->leave_expression(expression, *this);
  }

  void index_expression(Expression& expression) {
    const Statement& statement = expression.statement;
    const bool is_test = expression.role == Role::condition && statement.is_loop();
    if (is_test || expression.role == Role::loop_step)
      expression.site =
          add_site(is_test ? SiteKind::loop_condition : SiteKind::loop_step, expression.span,
                   {expression.span.begin, Anchor::Kind::before_operand}, own_span(statement));
    expression.is_call_with_barrier =
        expression.cursor.kind == CXCursor_CallExpr && barriers_.within(expression.cursor);
    if (has_call_site(expression.cursor))
      expression.call_site = add_site(SiteKind::call, expression.span);
    if (is_compound_literal(expression.cursor)) {
      const Span block = block_around(statement);
      indexer_.add_region(expression.cursor, variable_layout(expression.cursor),
                          {.role = recording::Region::Role::compound_literal,
                           .function = function_,
                           .lifetime = {block.begin, block.end}});
    }
  }

  void declare_all(CXCursor declarations, const Statement& statement) {
    const Span block = block_around(statement);
    for (const CXCursor declaration : children_of(declarations)) {
      if (declaration.kind != CXCursor_VarDecl) {
        add_other_names(declaration, block);
        continue;
      }
      declare(declaration, &statement, block);
      if (has_initializer(declaration) && clang_Cursor_hasVarDeclGlobalStorage(declaration) == 0)
        walk_expression(clang_Cursor_getVarDeclInitializer(declaration), Role::initializer,
                        statement);
    }
  }

  void add_name(CXCursor declaration, Span block, const Variable* variable = nullptr) {
    names_.push_back({name_of(declaration), variable, name_offset(declaration),
                      variable && variable->region != none ? variable->region : innermost(),
                      block.end == outline_.functions[function_].body.end});
  }

  void add_other_names(CXCursor declaration, Span block) {
    if (declaration.kind == CXCursor_EnumDecl)
      for (const CXCursor enumerator : children_of(declaration))
        add_name(enumerator, block);
    else if (declaration.kind != CXCursor_StructDecl && declaration.kind != CXCursor_UnionDecl)
      add_name(declaration, block);
  }

  void declare(CXCursor cursor, const Statement* statement, Span block) {
    const bool is_parameter = cursor.kind == CXCursor_ParmDecl;
    const bool is_data = is_addressable(cursor);
    const unsigned name = name_offset(cursor);
    Variable& variable = outline_.variables.emplace_back(
        Variable{.number = outline_.variables.size(),
                 .function = function_,
                 .name = name_of(cursor),
                 .cursor = cursor,
                 .type = variable_layout(cursor),
                 .space = is_parameter ? AddressSpace::private_memory
                                       : space_of(clang_getCursorType(cursor)),
                 .scope = {name, block.end},
                 .first_line = line_at(name),
                 .last_line = line_at(block.end - 1),
                 .is_parameter = is_parameter,
                 .has_initializer = has_initializer(cursor),
                 .is_addressable = is_data});
    using RegionRole = recording::Region::Role;
    if (!variable.name.empty())
      variable.region =
          indexer_.add_region(cursor, variable.type,
                              {.role = is_parameter ? RegionRole::parameter : RegionRole::variable,
                               .function = function_,
                               .outer = innermost(),
                               .lifetime = {block.begin, block.end}});
    add_name(cursor, block, &variable);
    hooks_->declare(variable, statement);
  }

  const TranslationUnit& unit_;
  Indexer& indexer_;
  const Barriers& barriers_;
  Hooks no_hooks_;
  Hooks* hooks_;
  Outline& outline_;
  Id function_ = none, end_site_ = none;
  std::vector<Name> names_;
  CursorSet expressions_;
};

} // namespace

Outline walk(Indexer& indexer, Hooks& hooks) {
  const Barriers barriers(indexer.unit);
  Outline outline;
  for (const auto& [function, body] : function_bodies(indexer.unit))
    FunctionWalk(indexer, barriers, hooks, outline).walk(function, body);
  return outline;
}

Outline walk(const TranslationUnit& unit, Hooks& hooks) {
  recording::Index index;
  Indexer indexer(unit, index);
  return walk(indexer, hooks);
}

} // namespace cldbg::instrument
