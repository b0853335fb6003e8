// The starts and ends of variables' lives.
#include "lib/observe/instrument/checks/statements.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::instrument::checker {
namespace {

bool holds_events(const SourceType& type) {
  return type.kind == SourceType::Kind::array ? holds_events(type.parts[0])
                                              : type.name == "event_t";
}

} // namespace

void CheckedFunction::declare(const Variable& variable, const Statement* statement) {
  const CXCursor cursor = variable.cursor;
  if (clang_Cursor_getStorageClass(cursor) == CX_SC_Extern)
    return;
  Shadow& shadow = program_.shadow_of(cursor);
  variables_.push_back(cursor);
  const bool is_pointer = shadow.type.kind == SourceType::Kind::pointer;
  if (shadow.form == Shadow::Form::variables && program_.follows_values())
    code_.declarations += "uint " + shadow.unwritten() + " = ~0u; ";
  if (shadow.form == Shadow::Form::variables && is_pointer)
    code_.declarations += "__cldbg_object " + shadow.object() + " = __cldbg_null_object; ";
  if (is_pointer || shadow.form == Shadow::Form::none)
    code_.declarations += "long " + shadow.at() + " = 0; ";
  if (!statement)
    declare_parameter(cursor, shadow);
  else if (variable.has_initializer)
    initialized_[clang_Cursor_getVarDeclInitializer(cursor)] = cursor;
  else if (shadow.space == AddressSpace::private_memory && shadow.form != Shadow::Form::none)
    declare_unwritten(variable, shadow);
  else if (holds_events(shadow.type) && statement->kind == Statement::Kind::declaration)
    open_.back().after += fmt::format("__cldbg_unwrite_events({}); ", variable.name);
  else if (shadow.space == AddressSpace::local && program_.lists_roots) // For others' pointers.
    open_.back().after += as_statement(
        [&] { expressions_.memory.address_of(expressions_.memory.variable(cursor, cursor), ""); });
}

void CheckedFunction::declare_parameter(CXCursor parameter, Shadow& shadow) {
  const std::size_t number = parameters_++;
  program_.pass(is_launched_ ? 0 : parameters_);
  if (is_launched_)
    program_.add_parameter(parameter);
  if (name_of(parameter).empty())
    return;
  prologue_ += as_statement([&] {
    MemoryCode& memory = expressions_.memory;
    const std::string known = fmt::format("__cldbg_argument_at({})", number);
    Value given = is_launched_ ? Value{.at = known + ".note"} : passed_value(number);
    if (!program_.follows_values())
      given.unwritten.clear();
    if (is_launched_ && shadow.type.kind == SourceType::Kind::pointer)
      given = memory.argument_root(name_of(parameter), known, program_.plan.parameters.back());
    if (shadow.form == Shadow::Form::none)
      code_.step(shadow.at() + " = " + given.at);
    else if (is_launched_ || !is_aggregate(shadow.type)) // A caller has copied a struct's marks.
      memory.note_value(memory.variable(parameter, parameter), given);
  });
}

// A compiler may take any use of an indeterminate value for unreachable, and drop the checks around
// it. So the variable gets zeros.
void CheckedFunction::declare_unwritten(const Variable& variable, const Shadow& shadow) {
  OpenStatement& open = open_.back();
  if (program_.follows_values())
    *open.before += shadow.form == Shadow::Form::variables
                        ? shadow.unwritten() + " = ~0u; "
                        : fmt::format("__cldbg_set_bytes(__cldbg_marks({}), {}, 1); ", shadow.start,
                                      shadow.type.size);
  if (is_aggregate(shadow.type)) {
    if (open.statement->kind == Statement::Kind::declaration)
      open.after += fmt::format("__cldbg_clear({}); ", variable.name);
    return;
  }
  if (clang_getCanonicalType(clang_getCursorType(variable.cursor)).kind == CXType_Atomic)
    return;
  int depth = 0;
  const auto tokens = unit_.tokens_from(span_of(variable.cursor).end);
  const auto end = std::ranges::find_if(tokens, [&](const Token& token) {
    depth += (token.text == "(") - (token.text == ")");
    return depth <= 0 && (token.text == "," || token.text == ";");
  });
  insert(end->offset, " = 0");
}

std::string CheckedFunction::initializer(CXCursor expression, CXCursor variable) {
  Shadow& shadow = program_.shadow_of(variable);
  MemoryCode& memory = expressions_.memory;
  const Target target = memory.variable(variable, variable);
  if (shadow.type.kind == SourceType::Kind::sampler)
    return program_.as_written(expression);
  // One that is constant may give an array's size, and one in braces must stay there.
  const bool is_constant = expressions_.is_constant(expression);
  if (is_constant || is_aggregate(shadow.type)) {
    shadow.is_constant =
        is_constant && !is_aggregate(shadow.type) &&
        clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(variable)));
    *open_.back().before += as_statement([&] { memory.note_value(target, {}); });
    return expressions_.aggregate_initializer(expression, shadow.type,
                                              program_.follows_values() ? shadow.start : "");
  }
  const Value value = expressions_.value(expression);
  memory.note_value(target, value);
  return code_.take_steps(value.text);
}

// Steps, each with its comma.
std::string CheckedFunction::end_lives(std::size_t first_variable) const {
  std::string steps;
  for (std::size_t at = first_variable; at < variables_.size(); ++at)
    if (const Shadow& shadow = program_.shadow_of(variables_[at]);
        shadow.root != 0 && shadow.space == AddressSpace::private_memory)
      steps += fmt::format("__cldbg_end_life({}), ", shadow.root);
  return steps;
}

} // namespace cldbg::instrument::checker
