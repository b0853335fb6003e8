#include "lib/observe/instrument/recorded_expressions.hpp"

#include "lib/observe/instrument/assembler.hpp"
#include "lib/observe/instrument/recorded_builtins.hpp"
#include "lib/opencl/source/inspect/declarations.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <fmt/core.h>
#include <memory>

namespace cldbg::instrument {
namespace {

using Role = Expression::Role;

// Their names are the same everywhere, so a temporary can hold one.
bool is_builtin(const SourceType& type) {
  return type.kind == SourceType::Kind::scalar || type.kind == SourceType::Kind::vector;
}

bool is_record(const SourceType& type) {
  return type.kind == SourceType::Kind::structure || type.kind == SourceType::Kind::union_type;
}

bool has_recorded_value(const SourceType& type) {
  return is_builtin(type) || is_record(type) || type.kind == SourceType::Kind::pointer;
}

bool has_constant_value(CXCursor variable) {
  const CXType type = clang_getCursorType(variable);
  if (space_of(type) == AddressSpace::constant || !is_users(variable))
    return true;
  const std::unique_ptr<void, void (*)(CXEvalResult)> value(clang_Cursor_Evaluate(variable),
                                                            clang_EvalResult_dispose);
  return value && clang_isConstQualifiedType(clang_getCanonicalType(type));
}

// Without its members, subscripts and selectors.
CXCursor whole_of(const TranslationUnit& unit, CXCursor part) {
  CXCursor whole = without_transparent(part);
  while (whole.kind == CXCursor_MemberRefExpr || whole.kind == CXCursor_ArraySubscriptExpr ||
         !selector_of(unit, whole).empty())
    whole = without_transparent(operands_of(whole).at(0));
  return whole;
}

} // namespace

void RecordedExpressions::record(const Expression& expression) {
  const CXCursor cursor = expression.cursor;
  const std::string_view operation = operator_of(calls_.unit, cursor);
  if (operation == "=" || operation == "++" || operation == "--" ||
      cursor.kind == CXCursor_CompoundAssignOperator) {
    record_write(expression, operation);
  } else if (cursor.kind == CXCursor_UnaryOperator && operation == "&") {
    record_address(cursor, operands_of(cursor).at(0));
  } else if (gives_address(expression)) {
    record_address(cursor, cursor);
  } else if (own_callee(cursor)) {
    record_call(cursor, expression.call_site);
  } else if (expression.call_site != none) {
    const Id barrier =
        calls_.add_point({.kind = Point::Kind::barrier, .site = expression.call_site});
    edits_.follow(cursor, "", calls_.mark(barrier));
  } else if (cursor.kind == CXCursor_CallExpr) {
    record_builtin(cursor, is_result_used(expression), calls_, edits_);
  } else if (cursor.kind == CXCursor_DeclRefExpr) {
    if (const auto variable = read_lvalue(calls_.unit, cursor);
        variable && is_users(variable->root))
      calls_.region_of(variable->root); // So that a variable of the program's scope is used.
  }
  if (calls_.logs_reads && is_loaded(expression) && !copied_.contains(cursor))
    record_read(cursor);
  if (addressed_literals_.contains(cursor))
    record_literal(cursor);
}

bool RecordedExpressions::is_result_used(const Expression& expression) const {
  const Expression* parent = expression.parent;
  if (expression.role == Role::statement)
    return expression.statement.parent->gives_value;
  if (!parent)
    return expression.role != Role::loop_start && expression.role != Role::loop_step;
  if (operator_of(calls_.unit, parent->cursor) == ",")
    return expression.span.end == parent->span.end && is_result_used(*parent);
  if (parent->cursor.kind == CXCursor_ParenExpr)
    return is_result_used(*parent);
  return clang_getCursorType(parent->cursor).kind != CXType_Void ||
         parent->cursor.kind != CXCursor_CStyleCastExpr;
}

// An array that decays to a pointer for more than a subscript.
bool RecordedExpressions::gives_address(const Expression& expression) const {
  if (!is_array(expression.cursor))
    return false;
  const Expression* user = expression.parent;
  while (user && is_transparent(user->cursor))
    user = user->parent;
  return !user || (user->cursor.kind != CXCursor_ArraySubscriptExpr &&
                   operator_of(calls_.unit, user->cursor) != "&");
}

// Clang converts an lvalue whose value is needed, and no other but an array.
bool RecordedExpressions::is_loaded(const Expression& expression) const {
  const Expression* user = expression.parent;
  while (user && user->cursor.kind == CXCursor_ParenExpr)
    user = user->parent;
  return user && is_transparent(user->cursor) && !is_transparent(expression.cursor) &&
         !is_array(expression.cursor);
}

Id RecordedExpressions::add_point(Point::Kind kind, const Location& location,
                                  const SourceType& type, CXCursor expression) {
  const bool has_lanes = !location.lanes.empty() && type.kind == SourceType::Kind::vector;
  return calls_.add_point({.kind = kind,
                           .region = location.region,
                           .space = location.space,
                           .type = calls_.add_type(has_lanes ? type.parts[0] : type),
                           .lanes = location.lanes,
                           .operands = {extent_of(expression)}});
}

// An event or an image has no recorded value, and nothing can read a literal that has no pointer.
bool RecordedExpressions::is_recorded(const std::optional<Lvalue>& lvalue, const SourceType& type,
                                      CXCursor written) const {
  if (!has_recorded_value(type))
    return false;
  if (!lvalue && whole_of(calls_.unit, written).kind != CXCursor_CompoundLiteralExpr)
    throw calls_.error_at(span_of(written).begin, "cannot tell what this writes to");
  return lvalue.has_value();
}

std::string RecordedExpressions::record_assembler(CXCursor statement) {
  std::string statements;
  for (const auto& [cursor, is_written, is_read] : assembler_operands(calls_.unit, statement)) {
    const SourceType type = layout_of_value(without_transparent(cursor));
    const auto lvalue = read_lvalue(calls_.unit, cursor);
    if (!is_written || !is_recorded(lvalue, type, cursor))
      continue;
    const Location location = edits_.locate(*lvalue, type);
    const Id point =
        add_point(is_read ? Point::Kind::update : Point::Kind::write, location, type, statement);
    if (!is_builtin(type)) {
      statements +=
          " " + calls_.object(point, location.where, type, location.text, location.space) + ";";
      continue;
    }
    const std::string value = calls_.temporary(type.name); // A swizzle has no address.
    statements += fmt::format(" {} = {}; {};", value, location.text,
                              calls_.object(point, location.where, type, value));
  }
  return statements;
}

//   a[i++] = x   becomes   (t1 = a[t0 = (i++)] = x, log(a + t0, t1))
//   s[i] = other becomes   (s[t0 = (i)] = other, log(s + t0, &s[t0]))
void RecordedExpressions::record_write(const Expression& expression, std::string_view operation) {
  const std::vector<CXCursor> operands = operands_of(expression.cursor);
  const SourceType type = layout_of_value(without_transparent(operands.at(0)));
  const auto lvalue = read_lvalue(calls_.unit, operands[0]);
  if (!is_recorded(lvalue, type, operands[0]))
    return;
  const Location location = edits_.locate(*lvalue, type);
  const Id point = add_point(operation == "=" ? Point::Kind::write : Point::Kind::update, location,
                             type, expression.cursor);
  if (operation == "=")
    track_copy(operands.at(1), {point});

  const bool is_postfix = operands.size() == 1 && span_of(operands[0]).end < expression.span.end;
  const char sign = operation[0];
  std::string start = "(", written = location.text, result = location.text;
  AddressSpace space = location.space;
  if (is_builtin(type)) {
    // The log gets the value that was assigned, as another work-item may already have replaced it.
    written = result = calls_.temporary(type.name);
    space = AddressSpace::private_memory;
    start += result + " = ";
  } else if (is_postfix) {
    result += sign == '+' ? " - 1" : " + 1";
  }
  std::string rest = ", ";
  if (is_builtin(type) && is_postfix) {
    written = calls_.temporary(type.name);
    rest += fmt::format("{} = {} {} ({})1, ", written, result, sign, type.name);
  }
  // Only the log's own functions know whether memory may be read back after an invalid access.
  rest += type.kind == SourceType::Kind::pointer && location.has_captures
              ? calls_.bytes(point, location.where, space, "&" + written, type.size)
              : calls_.object(point, location.where, type, written, space);
  edits_.wrap(expression.cursor,
              {start, rest + (is_result_used(expression) ? ", " + result : "") + ")"});
}

// A runtime may move a variable at a barrier unless a pointer leads to it. So its address is logged
// whenever such a pointer is made, and the variables that have none can stay in registers.
void RecordedExpressions::record_address(CXCursor expression, CXCursor object) {
  if (const CXCursor whole = whole_of(calls_.unit, object); is_compound_literal(whole))
    addressed_literals_.insert(whole); // The index has it once the walk is there.
  const auto lvalue = read_lvalue(calls_.unit, object);
  if (!lvalue || !lvalue->starts_at_variable())
    return;
  const Id id = calls_.region_of(lvalue->root);
  const recording::Region& region = calls_.plan.program.regions[id];
  if (region.size == 0 || region.role == recording::Region::Role::program_variable)
    return;
  const Id point = calls_.add_point({.kind = Point::Kind::address, .region = id});
  edits_.wrap(expression, {"(" + calls_.value(point, "(ulong)&" + region.name, "0") + ", ", ")"});
}

// A literal has no name, so a temporary keeps its address:
//
//   (int[]){1, 2}   becomes   (*(t = &(int[]){1, 2}, log(t), (int(*)[2])t))
void RecordedExpressions::record_literal(CXCursor literal) {
  const Id id = calls_.region_of(literal);
  const recording::Region region = calls_.plan.program.regions[id];
  if (region.spelling.find("(unnamed") != std::string::npos)
    throw calls_.error_at(region.place.offset, "to record this literal, give its struct a name");
  const std::string start = calls_.temporary("void*");
  const Id address = calls_.add_point({.kind = Point::Kind::address, .region = id});
  const Id write = calls_.add_point({.kind = Point::Kind::write,
                                     .region = id,
                                     .type = region.type,
                                     .members = recording::UnionMembers::unknown,
                                     .operands = {extent_of(literal)}});
  edits_.wrap(literal, {"(*(" + start + " = (void*)&",
                        fmt::format(", {}, {}, (__typeof__({})*){}))",
                                    calls_.value(address, "(ulong)" + start, "0"),
                                    calls_.bytes(write, "0", region.space, start, region.size),
                                    region.spelling, start)});
}

void RecordedExpressions::record_call(CXCursor call, Id site) {
  const Id point = calls_.add_point({.kind = Point::Kind::call, .site = site});
  if (const auto receiver = result_receivers_.extract(call))
    calls_.point(point).receiver = receiver.mapped();
  const std::vector<CXCursor> operands = operands_of(call);
  for (std::uint32_t argument = 0; argument + 1 < operands.size(); ++argument) {
    calls_.point(point).operands.push_back(extent_of(operands[argument + 1]));
    track_copy(operands[argument + 1], {point, argument});
  }
  edits_.wrap(call, {"",
                     fmt::format("{}{}__cldbg_log, {}", operands.size() > 1 ? ", " : "",
                                 is_kernel(own_callee(call).value()) ? "(ulong)" : "", point),
                     1});
}

bool RecordedExpressions::may_be_unwritten(const Lvalue& lvalue, const SourceType& type) {
  const bool is_pointer = type.kind == SourceType::Kind::pointer;
  if (!has_recorded_value(type))
    return false;
  const bool is_variable = lvalue.starts_at_variable();
  const AddressSpace space = is_variable
                                 ? calls_.plan.program.regions[calls_.region_of(lvalue.root)].space
                                 : pointee_of(lvalue.root).value().space;
  if (space != AddressSpace::private_memory)
    return space == AddressSpace::local;
  // Most scalars have a value from their start, and tracking them all would double the log.
  return (type.kind != SourceType::Kind::scalar && !is_pointer) ||
         (lvalue.root.kind == CXCursor_VarDecl &&
          clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(lvalue.root)));
}

void RecordedExpressions::track_copy(CXCursor expression, const recording::Receiver& receiver) {
  const CXCursor source = without_transparent(expression);
  if (source.kind == CXCursor_InitListExpr || clang_getCursorType(source).kind == CXType_Void)
    return;
  const SourceType type = layout_of_value(source), wanted = layout_of_value(expression);
  if (type.kind != wanted.kind || type.size != wanted.size)
    return;
  const std::vector<CXCursor> operands = operands_of(source);
  if (source.kind == CXCursor_ConditionalOperator) {
    // With a vector as the condition, both branches are evaluated and mixed.
    if (layout_of_value(operands.at(0)).kind != SourceType::Kind::vector) {
      track_copy(operands.at(1), receiver);
      track_copy(operands.at(2), receiver);
    }
    return;
  }
  if (own_callee(source))
    result_receivers_[source] = receiver;
  const auto lvalue = read_lvalue(calls_.unit, source);
  if (!lvalue || !may_be_unwritten(*lvalue, type))
    return;
  calls_.point(log_place(Point::Kind::copy, source, *lvalue)).receiver = receiver;
  copied_.insert(source);
}

// A constant is left as it is, as it may give another constant or an array's size.
void RecordedExpressions::record_read(CXCursor source) {
  const auto lvalue = read_lvalue(calls_.unit, source);
  if (lvalue && has_recorded_value(layout_of_value(source)) &&
      !(lvalue->starts_at_variable() && has_constant_value(lvalue->root)))
    log_place(Point::Kind::read, source, *lvalue);
}

// Logs where the value of SOURCE is taken from.
Id RecordedExpressions::log_place(Point::Kind kind, CXCursor source, const Lvalue& lvalue) {
  const SourceType type = layout_of_value(source);
  const Location location = edits_.locate(lvalue, type);
  const Id point = add_point(kind, location, type, source);
  const std::string log = calls_.value(point, location.where, "0");
  if (!location.has_captures)
    edits_.wrap(source, {"(" + log + ", ", ")"});
  else if (is_builtin(type))
    edits_.follow(source, type.name, log);
  else
    edits_.wrap(source, {"((void)&", ", " + log + ", " + location.text + ")"});
  return point;
}

} // namespace cldbg::instrument
