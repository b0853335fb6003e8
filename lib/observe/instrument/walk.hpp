// The one walk over a program's statements. It makes the program's index, which is the same for
// each emitter. An emitter derives from Hooks, and gives a Rewriter the code that it wants to add.
// Hooks come in the order of the text, and a Rewriter keeps the
// insertions at one offset in the order of the calls. So text that is added on entering and on
// leaving nests as the statements and expressions do.
#pragma once

#include "lib/observe/instrument/outline.hpp"

namespace cldbg::instrument {

// The names that are declared at the walk's present place.
class Scope {
public:
  // The function's variables that can be named here, innermost first.
  virtual std::vector<const Variable*> visible() const = 0;

protected:
  ~Scope() = default;
};

struct Statement {
  enum class Kind {
    block,
    label, // Also "case" and "default". The statement that it labels is its child.
    declaration,
    expression,
    if_else,
    switch_cases,
    for_loop,
    while_loop,
    do_loop,
    function_return,
    jump, // "break", "continue" and "goto".
    assembler,
    other, // A lone semicolon, or what understood.hpp refuses.
  };

  Kind kind = Kind::other;
  CXCursor cursor;
  // All of it: with the final semicolon, and with a loop's "#pragma unroll" or attribute.
  Span span;
  const Statement* parent = nullptr; // Null for a function's body.
  std::string file;
  unsigned first_line = 0;
  unsigned last_line = 0; // For one that holds other statements, this is first_line.
  // Whether statements can be added beside it. If not, braces around its span make room for them.
  bool is_in_block = false;
  // A block in parentheses, whose last statement gives a value and must stay the last.
  bool gives_value = false;
  // False for a block, a label, a lone semicolon and a declaration without an initializer.
  bool makes_code = false;
  bool reaches_barrier = false;    // Itself, in a statement that it holds, or through a call.
  bool calls_own_function = false; // Itself, or in a statement that it holds.
  Id site = none;                  // If it makes code.

  bool is_loop() const {
    return kind == Kind::for_loop || kind == Kind::while_loop || kind == Kind::do_loop;
  }
};

struct Expression {
  enum class Role {
    statement,   // All of an expression statement.
    initializer, // Of a variable. It may be a list in braces.
    returned,
    condition,  // Of an "if", a "switch" or a loop.
    loop_start, // The first part of a "for", unless that is a declaration.
    loop_step,  // Its third part.
    assembler_operand,
    operand, // Part of another expression.
  };

  Role role = Role::operand;
  CXCursor cursor; // An implicit conversion has its operand's span, and is CXCursor_UnexposedExpr.
  Span span;
  const Expression* parent = nullptr; // Null unless it is an operand.
  const Statement& statement;
  Id site = none;      // If it is a loop's test or step.
  Id call_site = none; // If it calls one of the program's functions, or is a barrier.
  bool is_call_with_barrier = false;
};

class Hooks {
public:
  virtual ~Hooks() = default;

  // The walk passes over a function that is not wanted.
  virtual bool wants(const Function&) const { return true; }

  // Between these two come "declare" for each parameter, and then the body as a block statement.
  // Blocks and lambdas are functions of their own, and follow the one that holds them.
  virtual void enter_function(const Function&) {}
  virtual void leave_function(const Function&) {}

  // On leaving a block or a "for", the scope still has its variables.
  virtual void enter_statement(const Statement&, const Scope&) {}
  virtual void leave_statement(const Statement&, const Scope&) {}

  // It comes before the hooks of the variable's initializer. STATEMENT is the declaration or the
  // "for" that has it, and null for a parameter.
  virtual void declare(const Variable&, const Statement* /*statement*/) {}

  // Only for what is evaluated when the kernel runs: not for the operand of sizeof or vec_step,
  // a case's value, or the initializer of a static or __constant variable. Entering returns
  // whether to walk the operands as well.
  virtual bool enter_expression(const Expression&, const Scope&) { return false; }
  virtual void leave_expression(const Expression&, const Scope&) {}

  // A "for" without a test has this site where the test would stand.
  virtual void omitted_test(Id /*site*/, const Statement& /*loop*/, const Scope&) {}
};

// Walks each function that the program defines.
Outline walk(Indexer& indexer, Hooks& hooks);
// The same, for an emitter that has no use for the index.
Outline walk(const TranslationUnit& unit, Hooks& hooks);

} // namespace cldbg::instrument
