// The statements of one function that is checked.
#pragma once

#include "lib/observe/instrument/checks/expressions.hpp"
#include "lib/observe/instrument/rewriter.hpp"
#include "lib/observe/instrument/walk.hpp"

#include <deque>

namespace cldbg::instrument::checker {

class CheckedFunction final : public Hooks {
public:
  CheckedFunction(CheckedProgram& program, const Collectives& collectives, const Function& function,
                  bool is_launched);
  // Gives the rewriter all of its edits, and returns the macros that they need.
  std::string finish(Rewriter& rewriter);

  void enter_statement(const Statement& statement, const Scope&) override;
  void leave_statement(const Statement& statement, const Scope&) override;
  void declare(const Variable& variable, const Statement* statement) override;
  bool enter_expression(const Expression& expression, const Scope&) override;
  void leave_expression(const Expression& expression, const Scope&) override;

private:
  // An insertion has an empty span. Those at one offset keep their order.
  struct Edit {
    Span span;
    std::string text;
  };

  struct OpenStatement {
    const Statement* statement;
    std::string* before; // An edit's text, which is settled on leaving the statement.
    std::string after;
    std::size_t first_variable;
    std::string loop_check; // Whether a loop may make a further turn.
    bool has_condition = false;
    std::map<std::string, std::string> put_off; // Each jump that is put off, with its flag.
    bool is_put_off = false;                    // For a jump.
  };

  std::string& edit(Span span, std::string text = "");
  std::string& insert(unsigned offset, std::string text = "");
  std::string take_edited(Span span, std::size_t first_edit);
  std::string new_variable(const std::string& type, const std::string& start);
  std::string as_statement(const std::function<void()>& make);

  // variables.cpp
  void declare_parameter(CXCursor parameter, Shadow& shadow);
  void declare_unwritten(const Variable& variable, const Shadow& shadow);
  std::string initializer(CXCursor expression, CXCursor variable);
  std::string end_lives(std::size_t first_variable) const;

  // statements.cpp
  std::string translate(const Expression& expression);
  std::string returned(CXCursor expression);
  std::string leaving() const;
  std::string missing_result();

  // inline_assembler.cpp
  void check_assembler(OpenStatement& open);

  // control.cpp
  void begin_loop(OpenStatement& loop);
  std::string loop_condition(OpenStatement& loop, std::string holds);
  std::string condition(const Expression& expression);
  std::size_t fork_site(const Statement& statement, SiteRole role);
  void check_goto(OpenStatement& jump);
  void put_off_jump(OpenStatement& jump);

  CheckedProgram& program_;
  const TranslationUnit& unit_;
  const Collectives& collectives_;
  const Function& function_;
  bool is_launched_;
  Expressions expressions_;
  FunctionCode& code_;

  std::deque<Edit> edits_;
  std::deque<OpenStatement> open_;
  std::vector<CXCursor> variables_;
  CursorMap<CXCursor> initialized_;      // Each variable, by its initializer.
  std::vector<std::size_t> first_edits_; // Of each open "({ ... })".
  Value block_value_;
  std::size_t open_expressions_ = 0, parameters_ = 0, own_variables_ = 0;
  std::string prologue_;
  bool has_result_variable_ = false;
};

} // namespace cldbg::instrument::checker
