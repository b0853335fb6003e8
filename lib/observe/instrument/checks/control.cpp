// Conditions, loops and jumps. groups.cl explains the votes.
#include "lib/observe/instrument/checks/statements.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::instrument::checker {
namespace {

bool is_target_of(const Statement& statement, CXCursorKind jump) {
  if (jump == CXCursor_ReturnStmt)
    return !statement.parent;
  return statement.is_loop() ||
         (jump == CXCursor_BreakStmt && statement.kind == Statement::Kind::switch_cases);
}

// All of a statement but the condition that decides which way an "if" or a "switch" takes.
Span branches_of(const Statement& statement) {
  const bool has_ways =
      statement.kind == Statement::Kind::if_else || statement.kind == Statement::Kind::switch_cases;
  return {has_ways ? span_of(children_of(statement.cursor).at(0)).end : statement.span.begin,
          statement.span.end};
}

// Those of the "switch" that PARENT is or lies in, in the order of the text.
void add_labels(CXCursor parent, std::vector<CXCursor>& labels) {
  for (const CXCursor child : children_of(parent)) {
    if (child.kind == CXCursor_CaseStmt || child.kind == CXCursor_DefaultStmt)
      labels.push_back(child);
    if (clang_isStatement(child.kind) && child.kind != CXCursor_SwitchStmt)
      add_labels(child, labels);
  }
}

std::vector<CXCursor> labels_of(const Statement& statement) {
  std::vector<CXCursor> labels;
  add_labels(statement.cursor, labels);
  return labels;
}

bool ends_with_jump(CXCursor statement) {
  const std::vector<CXCursor> parts = children_of(statement);
  switch (statement.kind) {
  case CXCursor_CaseStmt:
  case CXCursor_DefaultStmt:
  case CXCursor_CompoundStmt:
    return !parts.empty() && ends_with_jump(parts.back());
  case CXCursor_IfStmt:
    return parts.size() == 3 && ends_with_jump(parts[1]) && ends_with_jump(parts[2]);
  default:
    return statement.kind == CXCursor_BreakStmt || statement.kind == CXCursor_ContinueStmt ||
           statement.kind == CXCursor_ReturnStmt;
  }
}

// The VALUE of a "switch", but one and the same for all that have no "case".
std::string way_of(const std::string& value, const std::string& type, const Statement& statement) {
  std::string has_case = "0";
  long long unused = 0;
  std::vector<std::pair<long long, long long>> ranges;
  for (const CXCursor label : labels_of(statement)) {
    if (label.kind != CXCursor_CaseStmt)
      continue;
    const std::vector<CXCursor> parts = children_of(label); // One or two limits, and a statement.
    ranges.emplace_back(integer_value(parts.at(0)).value_or(0),
                        integer_value(parts.end()[-2]).value_or(0));
  }
  std::ranges::sort(ranges);
  for (const auto& [first, last] : ranges) {
    has_case += fmt::format(" || ({0} >= ({1}){2}ul && {0} <= ({1}){3}ul)", value, type,
                            static_cast<std::uint64_t>(first), static_cast<std::uint64_t>(last));
    if (first <= unused && unused <= last)
      unused = last + 1;
  }
  return fmt::format("({} ? {} : ({}){})", has_case, value, type, unused);
}

// Whether one label of a "switch" falls through to the next, before the barrier that follows both.
bool has_ways_that_join(const Statement& statement, const Collectives& collectives) {
  std::vector<unsigned> labels;
  for (const CXCursor label : labels_of(statement))
    labels.push_back(span_of(label).begin);
  labels.push_back(statement.span.end);
  const std::vector<CXCursor> body = children_of(children_of(statement.cursor).back());
  for (std::size_t at = 1; at + 1 < labels.size(); ++at) {
    const Span before = {labels[at - 1], labels[at]};
    const bool jumps = std::ranges::any_of(body, [&](CXCursor it) {
      const unsigned end = span_of(it).end;
      return before.begin < end && end <= before.end && ends_with_jump(it);
    });
    if (!jumps && collectives.in(before) == Together::no &&
        collectives.in({labels[at], labels[at + 1]}) != Together::no)
      return true;
  }
  return false;
}

} // namespace

std::size_t CheckedFunction::fork_site(const Statement& statement, SiteRole role) {
  const checks::SourceLine place = {statement.file, statement.first_line};
  return program_.site(
      {.kind = FaultKind::divergence, .role = role, .place = place, .statement = place});
}

// A loop with barriers can be cut off only by a vote. One with votes must be, as a group that has
// been led astray might never leave it.
void CheckedFunction::begin_loop(OpenStatement& loop) {
  const Statement& statement = *loop.statement;
  if (collectives_.in(statement.span) == Together::no &&
      (statement.reaches_barrier ||
       program_.allowed.allows(FaultKind::endless_loop, program_.statement)))
    return;
  const std::string start = new_variable("ulong", "0"), seen = new_variable("uint", "0");
  *loop.before += fmt::format("{} = {} = __cldbg_me->turns; ", seen, start);
  loop.loop_check = fmt::format("__cldbg_turn({}, {}, {})", start, seen,
                                program_.allowed.allows(FaultKind::endless_loop, program_.statement)
                                    ? 0
                                    : program_.site(FaultKind::endless_loop, statement.cursor, ""));
}

std::string CheckedFunction::loop_condition(OpenStatement& loop, std::string holds) {
  loop.has_condition = true;
  if (!loop.loop_check.empty())
    holds = "(" + holds + " && " + loop.loop_check + ")";
  const Statement& statement = *loop.statement;
  const Together voters = collectives_.in(statement.span);
  if (voters == Together::no)
    return holds;
  loop.after += leave_scope(statement.span.end) + "; ";
  return vote(program_, voters, holds, true, fork_site(statement, SiteRole::fork),
              statement.span.end);
}

std::string CheckedFunction::condition(const Expression& expression) {
  OpenStatement& open = open_.back();
  const Statement& statement = expression.statement;
  const CXCursor cursor = expression.cursor;
  const bool is_constant = expressions_.is_constant(cursor);
  if (is_constant && (!statement.is_loop() || unit_.text(expression.span) == "0")) {
    open.has_condition = true;
    return program_.as_written(cursor);
  }
  if (statement.is_loop())
    return code_.take_steps(loop_condition(open, expressions_.condition(cursor)));

  const unsigned end = statement.span.end;
  const Together voters = collectives_.in(branches_of(statement));
  if (voters != Together::no)
    open.after += leave_scope(end) + "; ";
  if (statement.kind == Statement::Kind::if_else) {
    const std::string holds = expressions_.condition(cursor);
    const bool is_in_first = collectives_.in(children_of(statement.cursor).at(1)) == voters;
    return code_.take_steps(voters == Together::no
                                ? holds
                                : vote(program_, voters, holds, is_in_first,
                                       fork_site(statement, SiteRole::fork), end));
  }
  const Value chosen = expressions_.value(cursor);
  expressions_.memory.require_written(chosen, {}, cursor,
                                      "uses an uninitialised value in a condition");
  if (voters == Together::no)
    return code_.take_steps(chosen.text);
  const std::string type = layout_of_value(cursor).name;
  const std::string way = way_of(code_.hold(type, chosen.text), type, statement);
  const std::string agreed =
      code_.hold(type, agreement(program_, voters, way, fork_site(statement, SiteRole::fork), end));
  if (has_ways_that_join(statement, collectives_)) // Then a fork proves nothing.
    code_.step(leave_scope(end));
  return code_.take_steps(agreed);
}

void CheckedFunction::check_goto(OpenStatement& jump) {
  const Statement& statement = *jump.statement;
  const unsigned own = statement.span.begin;
  const unsigned label =
      span_of(clang_getCursorReferenced(children_of(statement.cursor).at(0))).begin;
  bool skips_barrier =
      collectives_.in({std::min(own, label), std::max(own, label)}) != Together::no;
  for (const Statement* outer = statement.parent; outer; outer = outer->parent)
    skips_barrier |= outer->is_loop() && (label < outer->span.begin || label >= outer->span.end) &&
                     collectives_.in(outer->span) != Together::no;
  if (skips_barrier)
    program_.add_gap(FaultKind::divergence,
                     fmt::format("the goto at line {} leads past a barrier", statement.first_line));
  if (label > own || program_.allowed.allows(FaultKind::endless_loop, program_.statement))
    return;
  std::string goes_on = fmt::format("__cldbg_turn(0, {}, {})", new_variable("uint", "0"),
                                    program_.site(FaultKind::endless_loop, statement.cursor, ""));
  if (const Together voters = collectives_.in({label, own}); voters != Together::no)
    goes_on = vote(program_, voters, goes_on, true, fork_site(statement, SiteRole::fork),
                   function_.body.end);
  *jump.before += "if (" + goes_on + ") { ";
  jump.after += "} ";
}

// Work-items may disagree about the conditions around a jump that skips a barrier, as long as none
// of them jumps. So the jump is put off until they are together again, and they vote on it there:
//
//   if (a) { if (b) return; }    becomes    if (a) { if (b) { jumps = 1; goto after; } }
//                                           after: if (vote(jumps)) return;
void CheckedFunction::put_off_jump(OpenStatement& jump) {
  const Statement& statement = *jump.statement;
  const CXCursorKind kind = statement.cursor.kind;
  Together voters = Together::no;
  std::size_t target = open_.size() - 1;
  do {
    const Statement& outer = *open_[--target].statement;
    if (outer.kind == Statement::Kind::block)
      voters = std::max(voters,
                        collectives_.in({open_[target + 1].statement->span.end, outer.span.end}));
    else if (outer.is_loop() && kind != CXCursor_ContinueStmt)
      voters = std::max(voters, collectives_.in(outer.span));
  } while (!is_target_of(*open_[target].statement, kind));
  if (const std::string steps = end_lives(open_[target + 1].first_variable);
      !steps.empty() && kind != CXCursor_ReturnStmt)
    *jump.before += steps + "(void)0; ";
  std::size_t holder = target + 1;
  while (holder < open_.size() && collectives_.in(branches_of(*open_[holder].statement)) >= voters)
    ++holder;
  if (holder + 1 >= open_.size())
    return;

  const Token& keyword = unit_.tokens(statement.span).front();
  const bool has_result =
      kind == CXCursor_ReturnStmt &&
      clang_getCanonicalType(clang_getCursorResultType(function_.cursor)).kind != CXType_Void;
  has_result_variable_ |= has_result;
  OpenStatement& open = open_[holder];
  std::string& flag = open.put_off[std::string(keyword.text)];
  const std::string label = fmt::format("__cldbg_after_{}", open.statement->span.end);
  if (flag.empty()) {
    flag = new_variable("int", "0");
    const unsigned scope = open_[target].statement->span.end;
    const bool ends_kernel = kind == CXCursor_ReturnStmt && is_launched_;
    if (open.put_off.size() == 1)
      open.after = label + ":; " + open.after;
    open.after += fmt::format(
        "if ({}) {{ {} = 0; {}; {}{}; }} ",
        vote(program_, voters, flag, false,
             fork_site(*open.statement, ends_kernel ? SiteRole::fork_to_end : SiteRole::fork),
             scope),
        flag, kind == CXCursor_ReturnStmt ? leaving() : "", keyword.text,
        has_result ? " __cldbg_result" : "");
    if (kind != CXCursor_ReturnStmt)
      open_[target].after += leave_scope(scope) + "; ";
  }
  jump.is_put_off = true;
  edit({keyword.offset, keyword.end()}, has_result ? "__cldbg_result =" : "");
  jump.after += fmt::format("{} = 1; goto {}; ", flag, label);
}

} // namespace cldbg::instrument::checker
