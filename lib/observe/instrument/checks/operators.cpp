// Operators.
#include "lib/observe/instrument/checks/expressions.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <fmt/core.h>

namespace cldbg::instrument::checker {
namespace {

const std::map<std::string, const char*> overflowing_operations = {
    {"+", "add"}, {"-", "subtract"}, {"*", "multiply"}};

bool has_integer_lanes(const SourceType& type) {
  const SourceType& lane = lane_type(type);
  return lane.kind == SourceType::Kind::scalar && lane.name != "half" && lane.name != "float" &&
         lane.name != "double" && lane.name != "bool";
}

// Whether a scalar can only be 0 or 1.
bool is_truth(const TranslationUnit& unit, CXCursor expression) {
  static const std::set<std::string_view> operations = {
      "<", ">", "<=", ">=", "==", "!=", "!", "&&", "||"};
  expression = without_transparent(expression);
  return operations.contains(operator_of(unit, expression)) ||
         layout_of_value(expression).name == "bool";
}

} // namespace

// A written 0 decides an "&", as in "is_valid & (value > 2)", and a written odd number decides an
// "|" with a truth.
std::string Expressions::bitwise_mask(const std::string& operation, const Value& left,
                                      const Value& right, const SourceType& type,
                                      CXCursor expression) {
  std::string mask = either(left.unwritten, right.unwritten);
  const bool is_scalar = type.kind == SourceType::Kind::scalar;
  for (const bool is_left : {true, false}) {
    const Value& own = is_left ? left : right;
    std::string decided;
    if (operation == "&" && is_scalar)
      decided = "__cldbg_any(!" + own.text + ")";
    else if (operation == "&")
      decided =
          sign_mask(fmt::format("({} == ({})0)", code.hold(type.name, own.text), type.name), type);
    else if (is_scalar && is_truth(program.unit, operands_of(expression).at(is_left)))
      decided = "__cldbg_any(" + own.text + " & 1)";
    if (!decided.empty())
      mask =
          code.hold("uint", fmt::format("{} & ~({} & ~{})", mask, decided, or_zero(own.unwritten)));
  }
  return mask;
}

// TYPE is the one that it is computed in.
Value Expressions::arithmetic(const std::string& operation, const Value& left, const Value& right,
                              const SourceType& type, CXCursor expression) {
  Value result = {fmt::format("({} {} {})", left.text, operation, right.text),
                  either(left.unwritten, right.unwritten)};
  if (!has_integer_lanes(type))
    return result;
  if ((operation == "&" || operation == "|") && !result.unwritten.empty())
    result.unwritten = bitwise_mask(operation, left, right, type, expression);
  const SourceType& lane = lane_type(type);
  const char* any = type.kind == SourceType::Kind::vector ? "any" : "";
  const bool may_overflow = lane.name == "int" || lane.name == "long";
  const auto overflow_site = [&] {
    return program.site(FaultKind::overflow, expression, "overflows a signed " + lane.name);
  };
  if (operation == "/" || operation == "%") {
    program.instantiate(fmt::format("__cldbg_define_divisor({}, {}, {})", type.name,
                                    lane.size == 8 ? "LONG_MIN" : "INT_MIN", any));
    const std::string dividend = code.hold(type.name, left.text);
    const std::string divisor = code.hold(
        type.name,
        fmt::format("__cldbg_divisor_{}(__cldbg_me, {}, {}, {}, {})", type.name, dividend,
                    right.text,
                    program.site(FaultKind::division_by_zero, expression, "divides by zero"),
                    may_overflow ? overflow_site() : 0));
    result.text = fmt::format("({} {} {})", dividend, operation, divisor);
  } else if (const auto name = overflowing_operations.find(operation);
             name != overflowing_operations.end() && may_overflow) {
    program.instantiate(fmt::format("__cldbg_define_overflows({0}, u{0}, {1}, {2})", type.name,
                                    8 * lane.size, any));
    result.text = code.hold(type.name,
                            fmt::format("__cldbg_{}_{}(__cldbg_me, {}, {}, {})", name->second,
                                        type.name, left.text, right.text,
                                        program.checks(FaultKind::overflow) ? overflow_site() : 0));
  }
  return result;
}

// CURSOR is the pointer's.
Value Expressions::moved(Value pointer, CXCursor cursor, const std::string& operation,
                         const Value& offset) {
  const long long size = clang_Type_getSizeOf(pointee_of(cursor).value().type);
  const std::string count = code.hold("long", offset.text);
  pointer.text = fmt::format("({} {} {})", pointer.text, operation, count);
  pointer.at = fmt::format("(long)({} {} (ulong){} * {})", pointer.at, operation, count,
                           std::max(size, 1LL));
  pointer.unwritten = either(pointer.unwritten, offset.unwritten);
  return pointer;
}

Value Expressions::unary(CXCursor expression) {
  const std::string operation(operator_of(program.unit, expression));
  const CXCursor operand = operands_of(expression).at(0);
  if (operation == "*")
    return read(expression);
  if (operation == "&") {
    const Target place = target(operand);
    return memory.address_of(place, "(&" + place.text + ")");
  }
  if (operation == "++" || operation == "--")
    return update(expression, operation.substr(1), span_of(operand).end < span_of(expression).end);
  const Value own = value(operand);
  if (const SourceType type = layout_of_value(expression);
      operation == "-" && has_integer_lanes(type))
    return arithmetic("-", {"((" + type.name + ")0)"}, own, type, expression);
  return {"(" + operation + " " + own.text + ")", own.unwritten};
}

// "a += b", "++a" and "a++". OPERATION is "+".
Value Expressions::update(CXCursor expression, const std::string& operation, bool gives_old_value) {
  const std::vector<CXCursor> operands = operands_of(expression);
  const SourceType type = layout_of_value(operands[0]);
  const bool is_pointer = type.kind == SourceType::Kind::pointer;
  SourceType computed = type;
  Value right = {is_pointer ? "1" : "((" + type.name + ")1)"};
  if (operands.size() == 2) {
    right = value(operands[1]);
    if (type.kind == SourceType::Kind::scalar)
      computed = layout_of_value(operands[1]);
  }
  Target place = target(operands[0]);
  const std::string valid = memory.guard(place, SiteRole::write);
  memory.require_right(place, SiteRole::read);
  Value old = memory.load(place, valid);
  if (gives_old_value && !is_pointer && !clang_equalCursors(expression, discarded))
    old = held(old, expression);
  const Value result =
      memory.store(place, valid,
                   is_pointer ? moved(old, operands[0], operation, right)
                              : converted(arithmetic(operation, old, right, computed, expression),
                                          computed, type, expression));
  if (gives_old_value && is_pointer) // A temporary would need the name of the pointer's type.
    return moved(result, operands[0], operation == "+" ? "-" : "+", right);
  return gives_old_value ? old : result;
}

Value Expressions::binary(CXCursor expression) {
  const std::string operation(operator_of(program.unit, expression));
  const std::vector<CXCursor> operands = operands_of(expression);
  if (expression.kind == CXCursor_CompoundAssignOperator)
    return update(expression, operation.substr(0, operation.size() - 1), false);
  if (operation == "=") {
    const Value right = value(operands[1]);
    Target place = target(operands[0]);
    return memory.store(place, memory.guard(place, SiteRole::write), right);
  }
  const SourceType type = layout_of_value(expression);
  if ((operation == "&&" || operation == "||") && type.kind != SourceType::Kind::vector)
    return logical(expression, operation == "&&");
  const Value left = value(operands[0]);
  Value right = value(operands[1]);
  if (operation == ",")
    return right;
  if (type.kind == SourceType::Kind::pointer)
    return pointee_of(operands[0]) ? moved(left, operands[0], operation, right)
                                   : moved(right, operands[1], operation, left);
  return arithmetic(operation, left, right, pointee_of(operands[0]) ? SourceType() : type,
                    expression);
}

// OWN decides whether an operand of EXPRESSION is evaluated in which VOTERS meet.
std::string Expressions::voted(const std::string& own, CXCursor expression, Together voters,
                               bool to_barrier) {
  if (voters == Together::no)
    return own;
  const std::size_t site = program.site({.kind = FaultKind::divergence,
                                         .role = SiteRole::fork,
                                         .place = program.line_of(expression)});
  return vote(program, voters, own, to_barrier, site, span_of(expression).end);
}

Value Expressions::logical(CXCursor expression, bool is_and) {
  const std::vector<CXCursor> operands = operands_of(expression);
  const Together voters = collectives_.in(operands[1]);
  Value result = {code.hold("int", voted(condition(operands[0]), expression, voters, is_and))};
  const std::string mask = program.follows_values() ? code.hold("uint", "0") : "";
  memory.when((is_and ? "" : "!") + result.text, [&] {
    const Value right = value(operands[1]);
    code.step(result.text + " = !!" + right.text);
    if (!right.unwritten.empty())
      code.step((result.unwritten = mask) + " = " + right.unwritten);
  });
  if (voters != Together::no)
    code.step(leave_scope(span_of(expression).end));
  return result;
}

// "a ? b : c", and "a ?: c", which libclang shows with "a" three times.
Value Expressions::choice(CXCursor expression) {
  const std::vector<CXCursor> operands = operands_of(expression);
  const bool repeats_test = operands.size() == 4;
  const SourceType test_type = layout_of_value(operands[0]);
  const Value test = held(value(operands[0]), operands[0]);
  const auto first = [&] { return repeats_test ? test : value(operands[1]); };
  if (test_type.kind == SourceType::Kind::vector) { // Both are evaluated, and their lanes mixed.
    const Value yes = first(), no = value(operands.back());
    Value result = {fmt::format("({} ? {} : {})", test.text, yes.text, no.text), test.unwritten};
    if (!yes.unwritten.empty() || !no.unwritten.empty())
      result.unwritten = fmt::format("({0} | ({1} & {2}) | (~{1} & {3}))", test.unwritten,
                                     code.hold("uint", sign_mask(test.text, test_type)),
                                     or_zero(yes.unwritten), or_zero(no.unwritten));
    return result;
  }
  memory.require_written(test, {}, operands[0], "uses an uninitialised value in a condition");
  const Together in_first = repeats_test ? Together::no : collectives_.in(operands[1]);
  const Together voters = std::max(in_first, collectives_.in(operands.back()));
  const Value result = new_temporaries(expression);
  const std::string yes = code.apart([&] { assign(result, first(), expression); });
  const std::string no = code.apart([&] { assign(result, value(operands.back()), expression); });
  code.step(fmt::format("{} ? {} : {}",
                        voted("!!" + test.text, expression, voters, in_first == voters), yes, no));
  if (voters != Together::no)
    code.step(leave_scope(span_of(expression).end));
  return result;
}

} // namespace cldbg::instrument::checker
