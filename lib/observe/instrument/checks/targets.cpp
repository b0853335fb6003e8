// Lvalues.
#include "lib/base/support/excerpt.hpp"
#include "lib/observe/instrument/checks/expressions.hpp"
#include "lib/opencl/clc/operators.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <bit>
#include <fmt/core.h>

namespace cldbg::instrument::checker {
namespace {

std::size_t alignment_at(std::size_t alignment, std::size_t offset) {
  return std::size_t{1} << std::countr_zero(alignment | offset);
}

// By an old custom, a struct's last array of 0 or 1 elements stands for all that follow it.
bool ends_in_open_array(const SourceType& type) {
  if (type.kind == SourceType::Kind::union_type)
    return std::ranges::any_of(type.parts, ends_in_open_array);
  if (type.kind == SourceType::Kind::structure)
    return !type.parts.empty() && ends_in_open_array(type.parts.back());
  return type.kind == SourceType::Kind::array ? type.count <= 1 : type.size == 0;
}

bool is_open_ended(const Target& place) {
  return !place.object.empty() && !place.is_followed && ends_in_open_array(place.type);
}

bool has_known_length(const Target& array) {
  return array.type.kind == SourceType::Kind::array && !is_open_ended(array);
}

} // namespace

std::size_t Expressions::name_for(CXCursor expression, const SourceType& type) {
  return program.name(excerpt(program.unit.text(span_of(without_transparent(expression)))), type);
}

std::string Expressions::index(CXCursor expression) {
  const Value own = value(expression);
  memory.require_written(own, {}, expression, "uses an uninitialised address or index");
  return is_constant(expression) ? own.text : code.hold("long", own.text);
}

Value Expressions::read(CXCursor expression) {
  Target place = target(expression);
  if (!is_array(expression))
    return memory.load(place, memory.guard(place, SiteRole::read));
  if (expression.kind != CXCursor_DeclRefExpr && expression.kind != CXCursor_StringLiteral &&
      expression.kind != CXCursor_MemberRefExpr && has_known_length(place))
    place.limit_to({place.at, place.type.size, name_for(expression, place.type), true, true});
  return memory.address_of(place, place.text);
}

Target Expressions::target(CXCursor expression) {
  while (expression.kind == CXCursor_ParenExpr)
    expression = operands_of(expression).at(0);
  if (const std::string_view selector = selector_of(program.unit, expression); !selector.empty())
    return lanes(expression, selector);
  switch (expression.kind) {
  case CXCursor_DeclRefExpr: {
    const CXCursor definition = definition_of(expression);
    if (definition.kind != CXCursor_VarDecl && definition.kind != CXCursor_ParmDecl)
      throw program.refusal(expression, "'" + name_of(expression) + "', which is not defined here");
    return memory.variable(definition, expression);
  }
  case CXCursor_MemberRefExpr:
    return member(expression);
  case CXCursor_ArraySubscriptExpr:
    return element(expression);
  case CXCursor_StringLiteral:
  case CXCursor_CompoundLiteralExpr:
    return literal(expression);
  default:
    if (expression.kind != CXCursor_UnaryOperator || operator_of(program.unit, expression) != "*")
      return temporary(expression);
    const CXCursor pointer = operands_of(expression).at(0);
    Target place = memory.pointed_to(value(pointer), pointer);
    place.cursor = expression;
    return place;
  }
}

// A value that lies nowhere, of which a member or some lanes are taken.
Target Expressions::temporary(CXCursor expression) {
  const SourceType type = layout_of_value(expression);
  const Value own = value(expression);
  if (is_aggregate(type))
    return {.form = Shadow::Form::memory,
            .text = own.text,
            .type = type,
            .cursor = expression,
            .start = own.marks.empty() ? "0" : "(" + own.marks + ")"};
  return {.form = Shadow::Form::variables,
          .text = own.text,
          .type = type,
          .cursor = expression,
          .shadows = own};
}

// A string, or a compound literal. Each is a root. Clang gives a compound literal no address space,
// so that no pointer to it can be kept, and a temporary takes its place.
Target Expressions::literal(CXCursor expression) {
  const SourceType type = layout_of_value(expression);
  if (!is_aggregate(type) && !is_compound_literal(expression))
    return temporary(expression);
  Target place = {.form = Shadow::Form::memory,
                  .text = program.as_written(expression),
                  .type = type,
                  .cursor = expression,
                  .space = AddressSpace::constant};
  if (expression.kind != CXCursor_StringLiteral) {
    place.space = AddressSpace::private_memory;
    if (program.follows_values()) {
      place.start = std::to_string(program.add_marks(type.size));
      memory.copy_marks(place.start, {}, type.size);
    }
    std::string member = spelling_of(clang_getCursorType(expression));
    if (member.starts_with("const "))
      member.erase(0, std::string_view("const ").size());
    member.insert(std::min(member.find('['), member.size()), " value");
    const std::string holder = fmt::format("struct __cldbg_literal_{}", span_of(expression).begin);
    code.struct_declarations += fmt::format("{} {{ {}; }}; ", holder, member);
    const std::string own = code.struct_temporary({.name = holder}, expression);
    code.step(fmt::format("{} = ({}){{{}}}", own, holder,
                          aggregate_initializer(operands_of(expression).back(), type,
                                                program.follows_values() ? place.start : "")));
    place.text = own + ".value";
  }
  const Value root = memory.new_root("&" + place.text, place.space, std::to_string(type.size),
                                     place.start, "0", name_for(expression, type));
  place.object = code.hold("__cldbg_object", root.object);
  return place;
}

// What "." or "->" selects from.
Target Expressions::selected_from(CXCursor base) {
  return pointee_of(base) ? memory.pointed_to(value(base), base) : target(base);
}

Target Expressions::member(CXCursor expression) {
  CXCursor base = operands_of(expression).at(0);
  while (base.kind == CXCursor_MemberRefExpr && name_of(base).empty()) // An anonymous member.
    base = operands_of(base).at(0);
  const auto pointee = pointee_of(base);
  const std::string name = name_of(expression);
  const CXType record = clang_getCanonicalType(pointee ? pointee->type : clang_getCursorType(base));
  const long long bits = clang_Type_getOffsetOf(record, name.c_str());
  if (bits < 0)
    throw program.refusal(expression, "the member '" + name + "', whose place is not known");
  Target place = selected_from(base);
  place.text += "." + name;
  place.type = layout_of_value(expression);
  place.cursor = expression;
  place.at = fmt::format("({} + {})", place.at, bits / 8);
  place.alignment = alignment_at(place.alignment, bits / 8);
  const CXCursor field = clang_getCursorReferenced(expression),
                 holder = clang_getCursorSemanticParent(field);
  place.is_followed |= holder.kind != CXCursor_UnionDecl &&
                       !clang_equalCursors(field, fields_of(clang_getCursorType(holder)).back());
  if (is_array(expression) ? !has_known_length(place) : is_open_ended(place)) {
    place.parts.clear();
    place.rows.clear();
  } else {
    place.limit_to({place.at, place.type.size, name_for(expression, place.type),
                    is_array(expression), bits == 0});
  }
  return place;
}

Target Expressions::element(CXCursor expression) {
  std::vector<CXCursor> operands = operands_of(expression);
  if (pointee_of(operands.at(1))) // As in "2[a]".
    std::swap(operands[0], operands[1]);
  const CXCursor base = operands[0], array = without_transparent(base);
  if (pointee_of(base) && !is_array(array)) {
    const Value pointer = value(base);
    Target place = memory.pointed_to(pointer, base, index(operands[1]));
    place.cursor = expression;
    return place;
  }
  Target place = target(pointee_of(base) ? array : base);
  if (!place.lanes.empty())
    throw program.refusal(expression, "a subscript of a swizzle");
  const std::string own = index(operands[1]);
  const SourceType type = layout_of_value(expression);
  const bool is_lane = place.type.kind == SourceType::Kind::vector;
  if (place.form != Shadow::Form::none && (is_lane || has_known_length(place)))
    place.indexes.push_back({own, place.type.count, type.size, name_for(base, place.type)});
  place.cursor = expression;
  if (is_lane) {
    place.selector = "[" + own + "]";
    place.lanes = {own};
    return place;
  }
  if (array.kind == CXCursor_ArraySubscriptExpr)
    place.rows.push_back({place.at, place.type.size, name_for(base, place.type), true, true});
  place.is_followed = true;
  place.text += "[" + own + "]";
  place.type = type;
  place.at = fmt::format("(long)({} + (ulong){} * {})", place.at, own, type.size);
  place.alignment = alignment_at(place.alignment, type.size);
  return place;
}

Target Expressions::lanes(CXCursor expression, std::string_view selector) {
  Target place = selected_from(operands_of(expression).at(0));
  // ".hi" of a 3-vector reaches its fourth lane, and compilers take ".x" of any vector.
  const std::size_t count = accessed_type(place).count;
  const bool has_letters = selector.find_first_of("xyzwrgba") == 0;
  std::vector<std::string> chosen;
  for (const std::size_t lane :
       clc::selected_lanes(has_letters || count == 3 ? 4 : static_cast<int>(count), selector))
    chosen.push_back(place.lanes.empty() ? std::to_string(lane)
                                         : place.lanes[std::min(lane, count - 1)]);
  place.selector += "." + std::string(selector);
  place.lanes = chosen;
  place.cursor = expression;
  if (place.form == Shadow::Form::variables &&
      place.shadows.unwritten.find('(') != std::string::npos)
    place.shadows.unwritten = code.hold("uint", place.shadows.unwritten);
  return place;
}

} // namespace cldbg::instrument::checker
