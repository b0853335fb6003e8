#include "lib/verify/generate/shrink.hpp"

#include <set>

namespace cldbg::generate {
namespace {

// Every statement, the outer before the inner, and the kernel's before the helpers'.
void list_statements(Block& block, std::vector<Statement*>& statements) {
  for (Statement& statement : block) {
    statements.push_back(&statement);
    for (Block& inner : statement.blocks)
      list_statements(inner, statements);
  }
}

std::vector<Statement*> statements_of(Program& program) {
  std::vector<Statement*> statements;
  for (auto function = program.functions.rbegin(); function != program.functions.rend(); ++function)
    list_statements(function->body, statements);
  return statements;
}

// Puts the contents of its blocks in the place of each statement that has no form.
void splice_formless(Block& block) {
  Block spliced;
  for (Statement& statement : block) {
    for (Block& inner : statement.blocks) {
      splice_formless(inner);
      if (statement.form.empty())
        spliced.insert(spliced.end(), inner.begin(), inner.end());
    }
    if (!statement.form.empty())
      spliced.push_back(std::move(statement));
  }
  block = std::move(spliced);
}

// The program without COUNT statements from FIRST. What lies inside them stays, unless it is among
// them too.
Program without_statements(Program program, std::size_t first, std::size_t count) {
  const auto statements = statements_of(program);
  for (std::size_t at = first; at < std::min(first + count, statements.size()); ++at)
    statements[at]->form.clear();
  for (Function& function : program.functions)
    splice_formless(function.body);
  drop_undeclared_uses(program);
  return program;
}

// The outermost expressions for which a constant can stand.
void list_replaceable(std::vector<Expression>& expressions, std::vector<Expression*>& found) {
  for (Expression& expression : expressions)
    if (expression.constant.empty())
      list_replaceable(expression.operands, found);
    else if (!expression.operands.empty())
      found.push_back(&expression);
}

std::vector<Expression*> replaceable_expressions(Program& program) {
  std::vector<Expression*> found;
  for (Statement* statement : statements_of(program))
    list_replaceable(statement->expressions, found);
  for (Function& function : program.functions)
    list_replaceable(function.result, found);
  return found;
}

Program with_constants(Program program, std::size_t first, std::size_t count) {
  const auto expressions = replaceable_expressions(program);
  for (std::size_t at = first; at < std::min(first + count, expressions.size()); ++at)
    *expressions[at] = {.form = expressions[at]->constant, .constant = expressions[at]->constant};
  return program;
}

class Shrinker {
public:
  Shrinker(Program program, const std::function<bool(const std::string&)>& is_interesting)
      : best_(std::move(program)), is_interesting_(is_interesting) {}

  Program shrink() && {
    // A constant in place of a variable's last use may free its declaration, and so on.
    for (std::string before; before != source_of(best_);) {
      before = source_of(best_);
      try_ever_shorter_runs(statements_of, without_statements);
      try_ever_shorter_runs(replaceable_expressions, with_constants);
    }
    return std::move(best_);
  }

private:
  // SIMPLIFY takes a run of the parts that LIST finds out of a program.
  template <typename List, typename Simplify>
  void try_ever_shorter_runs(List list, Simplify simplify) {
    for (std::size_t count = (list(best_).size() + 1) / 2; count > 0; count /= 2)
      for (std::size_t first = 0; first < list(best_).size();)
        if (!take_if_interesting(simplify(best_, first, count)))
          first += count;
  }

  bool take_if_interesting(Program candidate) {
    const std::string source = source_of(candidate);
    if (source != source_of(best_)) {
      if (tried_.size() >= max_shrinking_tries || !tried_.insert(source).second ||
          !is_interesting_(source))
        return false;
    }
    best_ = std::move(candidate);
    return true;
  }

  Program best_;
  const std::function<bool(const std::string&)>& is_interesting_;
  std::set<std::string> tried_;
};

} // namespace

Program shrink(Program program, const std::function<bool(const std::string&)>& is_interesting) {
  return Shrinker(std::move(program), is_interesting).shrink();
}

} // namespace cldbg::generate
