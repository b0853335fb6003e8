#include "lib/observe/instrument/checks/expressions.hpp"

#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace cldbg::instrument::checker {
namespace {

bool has_floating_lanes(const SourceType& type) {
  const std::string& name = lane_type(type).name;
  return name == "half" || name == "float" || name == "double";
}

bool has_same_span(CXCursor one, CXCursor other) {
  const Span first = span_of(one), second = span_of(other);
  return first.begin == second.begin && first.end == second.end;
}

// Without one that a constant condition passes over.
std::vector<CXCursor> evaluated_operands(const TranslationUnit& unit, CXCursor expression) {
  std::vector<CXCursor> operands = operands_of(expression);
  const std::string_view operation = operator_of(unit, expression);
  const bool chooses = expression.kind == CXCursor_ConditionalOperator;
  if ((!chooses && operation != "&&" && operation != "||") ||
      layout_of_value(expression).kind != SourceType::Kind::scalar)
    return operands;
  const auto test = integer_value(operands.at(0));
  if (test && chooses)
    operands.erase(operands.begin() + (*test ? 2 : 1));
  else if (test && (*test != 0) == (operation == "||"))
    operands.pop_back();
  return operands;
}

// For an operation on two constants, which must then be checked like any other.
bool has_undefined_result(const TranslationUnit& unit, CXCursor expression) {
  const std::string_view operation = operator_of(unit, expression);
  const std::vector<CXCursor> operands = operands_of(expression);
  const auto right = integer_value(operands.at(1));
  if (operation == "/" || operation == "%")
    return right == 0;
  const auto left = integer_value(operands[0]);
  const auto overflows = [&](auto result) {
    return (operation == "+" && __builtin_add_overflow(*left, *right, &result)) ||
           (operation == "-" && __builtin_sub_overflow(*left, *right, &result)) ||
           (operation == "*" && __builtin_mul_overflow(*left, *right, &result));
  };
  const std::string type = layout_of_value(expression).name;
  return left && right &&
         ((type == "int" && overflows(std::int32_t{})) ||
          (type == "long" && overflows(std::int64_t{})));
}

bool is_another_record(CXType type, CXType other) {
  type = clang_getCanonicalType(type);
  return type.kind == CXType_Record &&
         !clang_equalCursors(clang_getTypeDeclaration(type),
                             clang_getTypeDeclaration(clang_getCanonicalType(other)));
}

void add_sizes_of_first_parts(const SourceType& type, std::set<std::size_t>& sizes) {
  for (const SourceType& part : type.parts)
    if (part.member_offset == 0) {
      sizes.insert(part.size);
      add_sizes_of_first_parts(part, sizes);
    }
}

// The mask of a value of type TO that has the bytes of one of type FROM.
std::string reinterpreted_mask(const std::string& mask, const SourceType& from,
                               const SourceType& to) {
  const std::size_t from_size = lane_type(from).size, to_size = lane_type(to).size;
  if (mask.empty() || from_size == to_size || lanes_in(from) == 1)
    return mask;
  if (lanes_in(to) == 1)
    return "__cldbg_any(" + lanes_of(mask, from) + ")";
  std::string result;
  for (std::size_t lane = 0; lane < to.count; ++lane) {
    const std::size_t first = lane * to_size / from_size,
                      last = ((lane + 1) * to_size - 1) / from_size;
    const unsigned bits = ((2u << last) - (1u << first)) & ((1u << from.count) - 1);
    result = either(result, fmt::format("({} & {} ? {}u : 0u)", mask, bits, 1u << lane));
  }
  return result;
}

} // namespace

bool Expressions::is_constant(CXCursor expression) {
  if (const auto known = constants_.find(expression); known != constants_.end())
    return known->second;
  const auto has_constant_operands = [&] {
    return std::ranges::all_of(evaluated_operands(program.unit, expression),
                               [&](CXCursor operand) { return is_constant(operand); });
  };
  bool result = false;
  switch (expression.kind) {
  case CXCursor_IntegerLiteral:
  case CXCursor_FloatingLiteral:
  case CXCursor_CharacterLiteral:
  case CXCursor_CXXBoolLiteralExpr:
  case CXCursor_UnaryExpr: // sizeof and vec_step.
    result = true;
    break;
  case CXCursor_DeclRefExpr: {
    const CXCursor named = clang_getCursorReferenced(expression);
    result = named.kind == CXCursor_EnumConstantDecl ||
             (named.kind == CXCursor_VarDecl && clang_isCursorDefinition(named) &&
              program.shadow_of(named).is_constant) ||
             (named.kind == CXCursor_FunctionDecl && name_of(named).starts_with("__builtin_"));
    break;
  }
  case CXCursor_CallExpr: // Such as INFINITY stands for.
    result = clang_getCursorType(expression).kind != CXType_Void && has_constant_operands();
    break;
  case CXCursor_UnaryOperator: {
    const std::string_view operation = operator_of(program.unit, expression);
    result = operation != "*" && operation != "&" && has_constant_operands();
    break;
  }
  case CXCursor_CompoundLiteralExpr:
    result = !is_aggregate(layout_of_value(expression)) && has_constant_operands();
    break;
  case CXCursor_BinaryOperator:
    result = has_constant_operands() && !has_undefined_result(program.unit, expression);
    break;
  case CXCursor_ParenExpr:
  case CXCursor_UnexposedExpr:
  case CXCursor_CStyleCastExpr:
  case CXCursor_ConditionalOperator:
  case CXCursor_InitListExpr:
    result = has_constant_operands();
    break;
  default:
    break;
  }
  return constants_[expression] = result;
}

// After a comma, 0 and NULL are no longer null pointers of every type.
Value Expressions::constant(CXCursor expression) {
  const std::string text = "(" + program.as_written(expression) + ")";
  if (expression.kind == CXCursor_UnexposedExpr && pointee_of(expression))
    return {fmt::format("(({}){})", pointer_type_of(expression, program), text)};
  return {text};
}

Value Expressions::value(CXCursor expression) {
  if (is_constant(expression))
    return constant(expression);
  switch (expression.kind) {
  case CXCursor_ParenExpr:
    return value(operands_of(expression).at(0));
  case CXCursor_UnexposedExpr:
    return unexposed(expression);
  case CXCursor_CompoundLiteralExpr:
    if (const SourceType type = layout_of_value(expression); !is_aggregate(type))
      return vector_literal(operands_of(expression).back(), type);
    return read(expression);
  case CXCursor_InitListExpr:
    return vector_literal(expression, layout_of_value(expression));
  case CXCursor_DeclRefExpr:
  case CXCursor_MemberRefExpr:
  case CXCursor_ArraySubscriptExpr:
  case CXCursor_StringLiteral:
    return read(expression);
  case CXCursor_CStyleCastExpr: {
    const auto tokens = program.unit.tokens(span_of(expression));
    int depth = 0;
    const auto close = std::ranges::find_if(tokens, [&](const Token& token) {
      return (depth += (token.text == "(") - (token.text == ")")) == 0;
    });
    return cast(expression, operands_of(expression).back(),
                std::string(program.unit.text({tokens[0].offset, close->end()})));
  }
  case CXCursor_UnaryOperator:
    return unary(expression);
  case CXCursor_BinaryOperator:
  case CXCursor_CompoundAssignOperator:
    return binary(expression);
  case CXCursor_ConditionalOperator:
    return choice(expression);
  case CXCursor_CallExpr:
    return checked_call(expression, *this);
  case CXCursor_StmtExpr: {
    const auto& [text, result] = statement_expressions.at(expression);
    code.step(text);
    return result;
  }
  default:
    throw program.refusal(expression, "an expression of the kind " +
                                          take(clang_getCursorKindSpelling(expression.kind)));
  }
}

Value Expressions::unexposed(CXCursor expression) {
  if (const auto reinterpreted = reinterpretation(expression))
    return *reinterpreted;
  if (is_transparent(expression))
    return cast(expression, operands_of(expression).at(0), "");
  if (!selector_of(program.unit, expression).empty())
    return read(expression);
  const std::vector<CXCursor> operands = operands_of(expression);
  if (operands.size() == 4 && program.unit.tokens_from(span_of(operands[0]).end)[0].text == "?")
    return choice(expression);
  throw program.refusal(expression,
                        "'" + std::string(program.unit.tokens(span_of(expression))[0].text) + "'");
}

// "as_int(x)" is a macro. So all of its nodes, and any conversion of its result, have one span.
std::optional<Value> Expressions::reinterpretation(CXCursor expression) {
  const auto tokens = program.unit.tokens(span_of(expression));
  if (tokens.size() < 4 || !tokens[0].text.starts_with("as_") || tokens[1].text != "(")
    return std::nullopt;
  SourceType result;
  for (CXCursor outer = expression; operands_of(outer).size() == 1;) {
    const CXCursor inner = operands_of(outer)[0];
    if (!has_same_span(inner, expression)) {
      if (outer.kind != CXCursor_ParenExpr)
        return std::nullopt;
      const Value operand = value(inner);
      const std::string mask =
          operand.unwritten.empty() ? "" : code.hold("uint", operand.unwritten);
      return Value{fmt::format("{}({})", tokens[0].text, operand.text),
                   reinterpreted_mask(mask, layout_of_value(inner), result)};
    }
    if (const SourceType type = layout_of_value(outer);
        tokens[0].text.substr(3) == type.name || result.size == 0)
      result = type;
    outer = inner;
  }
  return std::nullopt;
}

// C lets a pointer to a first member become one to its struct, or to its union.
std::string Expressions::enclosing_object(const Value& pointer, const SourceType& record) {
  const std::string object = code.hold("__cldbg_object", pointer.object);
  std::set<std::size_t> sizes;
  add_sizes_of_first_parts(record, sizes);
  std::string is_first_part = "0";
  for (const std::size_t size : sizes)
    is_first_part += fmt::format(" || {0}.end - {0}.begin == {1}", object, size);
  return fmt::format("__cldbg_outer({0}, {1} == {0}.begin && ({2}))", object, pointer.at,
                     is_first_part);
}

// An implicit conversion has no WRITTEN_TYPE, and is left to the compiler again.
Value Expressions::cast(CXCursor expression, CXCursor operand, const std::string& written_type) {
  Value result = value(operand);
  const SourceType type = layout_of_value(expression);
  if (type.name == "void")
    return {};
  if (const auto to = pointee_of(expression)) {
    const auto from = pointee_of(operand);
    program.note_cast(from, *to, expression);
    program.loses_pointers |= !from;
    if (!from)
      result.object = "__cldbg_lost_object(0)";
    else if (!written_type.empty() && !result.whole_object.empty())
      result.object = result.whole_object;
    if (from && is_another_record(to->type, from->type))
      result.object = enclosing_object(result, layout_of(to->type, expression));
  } else if (!is_aggregate(type)) {
    result = converted(result, layout_of_value(operand), type, expression);
  }
  if (!written_type.empty() && !is_aggregate(type))
    result.text = "(" + written_type + "(" + result.text + "))";
  return result;
}

Value Expressions::converted(Value operand, const SourceType& from, const SourceType& to,
                             CXCursor cursor) {
  const SourceType& lane = lane_type(to);
  if (!has_floating_lanes(from) || has_floating_lanes(to) ||
      lane.kind != SourceType::Kind::scalar || lane.name == "bool" ||
      !program.checks(FaultKind::conversion))
    return operand;
  operand.text = code.hold(from.name, operand.text);
  const bool is_vector = from.kind == SourceType::Kind::vector, is_signed = lane.name[0] != 'u';
  const bool is_half = lane_type(from).name == "half";
  const std::string wide =
      is_half ? "float" + (is_vector ? std::to_string(from.count) : "") : from.name;
  program.instantiate(fmt::format("__cldbg_define_holds({}, {})", wide, is_vector ? "all" : ""));
  code.step(fmt::format("__cldbg_find_if(!__cldbg_holds_{}({}({}), 0x1p{}f, {:d}), {})", wide,
                        is_half ? "convert_" + wide : "", operand.text, 8 * lane.size - is_signed,
                        is_signed,
                        program.site(FaultKind::conversion, cursor,
                                     "converts a number that " + lane.name + " cannot hold")));
  return operand;
}

// Also for a scalar in braces.
Value Expressions::vector_literal(CXCursor list, const SourceType& type) {
  const std::vector<CXCursor> parts = operands_of(list);
  if (type.kind != SourceType::Kind::vector)
    return value(parts.at(0));
  std::string text, mask;
  std::size_t lane = 0;
  for (const CXCursor part : parts) {
    const Value own = value(part);
    const std::size_t count = lanes_in(layout_of_value(part));
    text += (text.empty() ? "" : ", ") + own.text;
    if (!own.unwritten.empty())
      mask = either(mask, fmt::format("(({} & {}) << {})", own.unwritten, (1u << count) - 1, lane));
    lane += count;
  }
  return {fmt::format("(({})({}))", type.name, text), mask};
}

Value Expressions::new_temporaries(CXCursor cursor) {
  const SourceType type = layout_of_value(cursor);
  if (type.name == "void")
    return {};
  if (is_aggregate(type))
    return {.text = code.struct_temporary(type, cursor),
            .marks = program.follows_values() ? code.temporary_marks(type.size) : ""};
  Value result = {.unwritten = program.follows_values() ? code.temporary("uint") : ""};
  if (type.kind != SourceType::Kind::pointer) {
    result.text = code.temporary(type.name);
    return result;
  }
  result.text = fmt::format("(({}){})", pointer_type_of(cursor, program),
                            code.temporary(untyped_pointer(type.target_space)));
  result.object = code.temporary("__cldbg_object");
  result.at = code.temporary("long");
  return result;
}

void Expressions::assign(const Value& result, const Value& value, CXCursor cursor) {
  const SourceType type = layout_of_value(cursor);
  if (type.name == "void")
    return code.step(value.text);
  if (type.kind == SourceType::Kind::pointer) {
    // The temporary is the last word of its cast.
    const std::size_t start = result.text.rfind("__cldbg_t");
    code.step(fmt::format("{} = ({}){}, {} = {}, {} = {}",
                          result.text.substr(start, result.text.size() - 1 - start),
                          untyped_pointer(type.target_space), value.text, result.object,
                          value.object, result.at, value.at));
  } else if (is_aggregate(type)) {
    code.set_struct(result.text, value.text, cursor);
  } else {
    code.step(result.text + " = " + value.text);
  }
  if (!result.unwritten.empty())
    code.step(result.unwritten + " = " + or_zero(value.unwritten));
  if (!result.marks.empty())
    memory.copy_marks(result.marks, value, type.size);
}

Value Expressions::held(const Value& value, CXCursor cursor) {
  Value result = new_temporaries(cursor);
  assign(result, value, cursor);
  return result;
}

std::string Expressions::condition(CXCursor expression) {
  const Value own = value(expression);
  memory.require_written(own, {}, expression, "uses an uninitialised value in a condition");
  return "(!!" + own.text + ")";
}

} // namespace cldbg::instrument::checker
