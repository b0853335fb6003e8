// Calls of the program's own functions. Each gets two further arguments, and what goes with the
// other arguments and the result lies in __cldbg_me->passed.
#include "lib/observe/instrument/checks/builtins.hpp"

#include <fmt/core.h>

namespace cldbg::instrument::checker {

Value passed_value(std::size_t number) {
  const std::string passed = fmt::format("__cldbg_me->passed[{}]", number);
  return {.unwritten = passed + ".unwritten", .object = passed + ".object", .at = passed + ".at"};
}

void pass_value(std::size_t number, const Value& value, const SourceType& type, Expressions& to) {
  const Value passed = passed_value(number);
  to.program.pass(number + 1);
  if (to.program.follows_values())
    to.code.step(passed.unwritten + " = " + or_zero(value.unwritten));
  if (type.kind == SourceType::Kind::pointer)
    to.code.step(passed.object + " = " + value.object);
  if (type.kind != SourceType::Kind::scalar && type.kind != SourceType::Kind::vector)
    to.code.step(passed.at + " = " + value.at);
}

std::string note_of_handle(CXCursor handle, CheckedProgram& program) {
  handle = without_transparent(handle);
  const CXCursor named =
      handle.kind == CXCursor_DeclRefExpr ? clang_getCursorDefinition(handle) : handle;
  if (named.kind == CXCursor_ParmDecl)
    return program.shadow_of(named).at();
  if (layout_of_value(handle).kind == SourceType::Kind::scalar)
    return "__cldbg_sampler_note(" + program.as_written(handle) + ")";
  const CXCursor initializer = clang_Cursor_getVarDeclInitializer(named);
  if (clang_Cursor_isNull(initializer))
    throw program.refusal(handle, "an image or a sampler whose origin is not known");
  return note_of_handle(initializer, program);
}

Value checked_call(CXCursor call, Expressions& expressions) {
  if (name_of(call) == "__cldbg_unchecked") { // See guarded_recorder.cpp.
    expressions.code.step(expressions.program.as_written(call));
    return {};
  }
  const auto callee = own_callee(call);
  if (!callee)
    return checked_builtin(call, expressions);
  CheckedProgram& program = expressions.program;
  const std::vector<CXCursor> operands = operands_of(call);
  const std::size_t count = operands.size() - 1;
  if (static_cast<int>(count) != clang_Cursor_getNumArguments(*callee))
    throw program.refusal(call, "a call whose arguments are not its function's parameters");
  std::vector<Value> arguments;
  for (std::size_t at = 1; at <= count; ++at)
    arguments.push_back(expressions.value(operands[at]));

  // All are evaluated first, as one may hold a call too.
  std::string text = expressions.program.as_written(operands[0]) + "(";
  for (std::size_t at = 0; at < count; ++at) {
    const Shadow& parameter = program.shadow_of(clang_Cursor_getArgument(*callee, at));
    if (parameter.type.kind == SourceType::Kind::image ||
        parameter.type.kind == SourceType::Kind::sampler)
      arguments[at].at = note_of_handle(operands[at + 1], program);
    if (!is_aggregate(parameter.type))
      pass_value(at, arguments[at], parameter.type, expressions);
    else if (program.follows_values())
      expressions.memory.copy_marks(parameter.start, arguments[at], parameter.type.size);
    text += arguments[at].text + ", ";
  }
  Value result = passed_value(0);
  result.text = text + "__cldbg_me, __cldbg_memory)";
  if (const SourceType type = layout_of_value(call); is_aggregate(type) && program.follows_values())
    result.marks = program.result_marks(*callee, type.size);
  return expressions.held(result, call);
}

} // namespace cldbg::instrument::checker
