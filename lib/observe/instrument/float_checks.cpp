// An operation makes a NaN if its result is one and none of its operands is. So what a kernel only
// reads or passes on is not made by it.
//
//   sqrt(a * b - c)   becomes   (r = sqrt(x = (s = (p = a) * (q = b) - (t = c), check, s)), check,
//   r)
//
// Sums and products are checked as a whole, so that a compiler can still fuse them.
#include "lib/base/support/text.hpp"
#include "lib/observe/instrument/search_checks.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace cldbg::instrument {
namespace {

// The type of a floating scalar, or of a vector of them.
struct FloatType {
  std::string name;
  std::size_t lane_size = 0;
  std::string width; // Empty for a scalar.
};

std::optional<FloatType> float_type_of(CXCursor expression) {
  const CXType type = clang_getCanonicalType(clang_getCursorType(expression));
  const bool is_vector = type.kind == CXType_ExtVector;
  const CXType lane = is_vector ? clang_getCanonicalType(clang_getElementType(type)) : type;
  if (lane.kind != CXType_Half && lane.kind != CXType_Float && lane.kind != CXType_Double)
    return std::nullopt;
  return FloatType{layout_of_value(expression).name,
                   static_cast<std::size_t>(clang_Type_getSizeOf(lane)),
                   is_vector ? std::to_string(clang_getNumElements(type)) : ""};
}

// A temporary that holds an operand or a result.
struct HeldFloat {
  std::string name;
  FloatType type;

  // The signed integer type that a comparison of vectors gives.
  std::string mask_type() const {
    return std::map<std::size_t, std::string>{{2, "short"}, {4, "int"}, {8, "long"}}.at(
               type.lane_size) +
           type.width;
  }

  // Compares its magnitude with infinity's, by their bits: fast maths may assume isnan() away.
  std::string compared(const char* relation) const {
    const std::map<std::size_t, std::pair<const char*, const char*>> bits = {
        {2, {"0x7fff", "0x7c00"}},
        {4, {"0x7fffffff", "0x7f800000"}},
        {8, {"0x7fffffffffffffff", "0x7ff0000000000000"}}};
    const auto [magnitude, infinity] = bits.at(type.lane_size);
    return fmt::format("((as_{0}({1}) & ({0}){2}) {3} ({0}){4})", mask_type(), name, magnitude,
                       relation, infinity);
  }
};

// These only fetch values from memory, from other work-items or from other lanes.
bool only_fetches(const std::string& function) {
  const auto starts_it = [&](const char* start) { return function.starts_with(start); };
  return std::ranges::any_of(std::array{"vload", "read_image", "atom", "shuffle"}, starts_it) ||
         function.find("group_") != function.npos;
}

// A sum or a product over a group or a sub-group, such as work_group_reduce_add.
bool combines_work_items(const std::string& function) {
  return function.find("group_") != function.npos &&
         (function.ends_with("_add") || function.ends_with("_mul"));
}

class FloatChecks final : public SearchChecks {
public:
  FloatChecks(bool seeks_nan, LogCalls& calls, ExpressionEdits& edits)
      : seeks_nan_(seeks_nan), unit_(calls.unit), calls_(calls), edits_(edits) {}

  // Within the program, a variable may hide the name "any".
  std::string definitions() const override {
    std::string text;
    for (const std::string& type : mask_types_)
      text += fmt::format("int __cldbg_any_{0}({0} mask) {{ return any(mask); }}\n", type);
    return text;
  }

  void check(const Expression& expression) override {
    const CXCursor cursor = expression.cursor;
    const bool is_builtin = cursor.kind == CXCursor_CallExpr && !own_callee(cursor);
    if (is_builtin && !seeks_nan_ && name_of(cursor).starts_with("vstore") &&
        name_of(cursor).find("_half") != std::string::npos)
      return check_half_store(cursor);
    const auto type = float_type_of(cursor);
    if (!type && cursor.kind == CXCursor_CompoundAssignOperator)
      return check_integer_update(cursor);
    if (!type || in_polynomial_.contains(cursor))
      return;
    if (is_taken_as_it_is(expression, *type))
      return follow(cursor, *type, {}, {.point = Point::Kind::constant_match});
    if (!seeks_nan_ && narrows(cursor, *type))
      return follow(cursor, *type, hold_operands(cursor), {});
    if (unit_.tokens(expression.span).size() == 1) // It may be part of a runtime's macro.
      return;
    const std::string_view operation = operator_of(unit_, cursor);
    if (cursor.kind == CXCursor_CompoundAssignOperator) {
      check_update(cursor, *type, operation);
    } else if (cursor.kind == CXCursor_BinaryOperator && is_polynomial(cursor)) {
      follow(cursor, *type, hold_terms(cursor), {.is_polynomial = true});
    } else if (operation == "/") {
      follow(cursor, *type, hold_operands(cursor), {});
    } else if (const std::string name = name_of(cursor); is_builtin && combines_work_items(name)) {
      check_collective(cursor, *type);
    } else if (is_builtin && !only_fetches(name)) {
      std::vector<HeldFloat> operands = hold_operands(cursor);
      if (name == "cross") // It ignores a fourth lane.
        for (HeldFloat& operand : operands) {
          operand.name += ".xyz";
          operand.type.width = "3";
        }
      follow(cursor, *type, operands,
             {.mixes_lanes = name == "cross" || name.ends_with("normalize")});
    }
  }

private:
  struct Operation {
    Point::Kind point = Point::Kind::match;
    bool is_polynomial = false;
    bool mixes_lanes = false;
  };

  bool is_polynomial(CXCursor expression) const {
    if (unit_.tokens(span_of(expression)).size() == 1)
      return false;
    const std::string_view operation = operator_of(unit_, expression);
    return expression.kind == CXCursor_ParenExpr || operation == "+" || operation == "-" ||
           (operation == "*" && expression.kind == CXCursor_BinaryOperator);
  }

  static bool narrows(CXCursor expression, const FloatType& type) {
    const std::vector<CXCursor> operands = operands_of(expression);
    if (operands.size() != 1 ||
        !(expression.kind == CXCursor_CStyleCastExpr || is_transparent(expression)))
      return false;
    const auto from = float_type_of(operands[0]);
    return from ? from->lane_size > type.lane_size : type.lane_size == 2;
  }

  bool is_sought(std::string_view word) const {
    return seeks_nan_ ? word == "NAN" : word == "INFINITY" || word.starts_with("HUGE_VAL");
  }

  // Whether it reads a __constant variable whose initializer names such a value.
  bool reads_constant(CXCursor expression) const {
    if (expression.kind != CXCursor_UnexposedExpr || !is_transparent(expression))
      return false;
    const auto lvalue = read_lvalue(unit_, operands_of(expression).at(0));
    return lvalue && lvalue->root.kind == CXCursor_VarDecl &&
           space_of(clang_getCursorType(lvalue->root)) == AddressSpace::constant &&
           std::ranges::any_of(unit_.tokens(span_of(lvalue->root)),
                               [&](const Token& token) { return is_sought(token.text); });
  }

  // NAN, INFINITY, or an integer's bits; but not where it is only compared with.
  bool is_taken_as_it_is(const Expression& expression, const FloatType& type) const {
    const auto tokens = unit_.tokens(expression.span);
    if (tokens.empty())
      return false;
    const std::string_view word = tokens[0].text;
    const bool is_constant =
        (tokens.size() == 1 && is_sought(word)) || reads_constant(expression.cursor);
    const std::vector<CXCursor> operands = operands_of(expression.cursor);
    const bool is_bits = expression.cursor.kind == CXCursor_UnexposedExpr &&
                         word == "as_" + type.name && operands.size() == 1 &&
                         !float_type_of(operands[0]);
    if (!is_constant && !is_bits)
      return false;
    const Expression* user = expression.parent;
    while (user && (is_transparent(user->cursor) || user->cursor.kind == CXCursor_UnaryOperator))
      user = user->parent;
    const std::set<std::string_view> comparisons = {"==", "!=", "<", "<=", ">", ">="};
    return !user || !comparisons.contains(operator_of(unit_, user->cursor));
  }

  void hold(CXCursor operand, std::vector<HeldFloat>& held) {
    const CXCursor written = without_transparent(operand);
    const auto type = float_type_of(operand);
    // NAN is an integer within its macro.
    const bool is_plain_number =
        written.kind == CXCursor_FloatingLiteral ||
        (written.kind == CXCursor_IntegerLiteral && unit_.text(span_of(written)) != "NAN");
    if (!type || is_plain_number)
      return;
    held.push_back({calls_.temporary(type->name), *type});
    edits_.wrap(operand, {"(" + held.back().name + " = ", ")"});
  }

  std::vector<HeldFloat> hold_operands(CXCursor expression) {
    std::vector<HeldFloat> held;
    for (const CXCursor operand : operands_of(expression))
      hold(operand, held);
    return held;
  }

  // Holds the operands of all the sums and products that the expression consists of.
  std::vector<HeldFloat> hold_terms(CXCursor expression) {
    std::vector<HeldFloat> held;
    for (std::vector<CXCursor> waiting = {expression}; !waiting.empty();) {
      const CXCursor part = waiting.back();
      waiting.pop_back();
      if (!is_polynomial(part)) {
        hold(part, held);
        continue;
      }
      in_polynomial_.insert(part);
      std::ranges::copy(operands_of(part), std::back_inserter(waiting));
    }
    return held;
  }

  //   a[i++] += x   becomes   (r = (old = a[t = i++], a[t] += (p = x)), check, r)
  void check_update(CXCursor expression, const FloatType& type, std::string_view operation) {
    const std::vector<CXCursor> operands = operands_of(expression);
    const auto lvalue = read_lvalue(unit_, operands.at(0));
    if (!lvalue)
      return;
    const bool is_division = operation == "/=";
    std::vector<HeldFloat> held;
    if (is_division)
      hold(operands.at(1), held);
    else
      held = hold_terms(operands.at(1));
    held.push_back({calls_.temporary(type.name), type});
    const Location location = edits_.locate(*lvalue, layout_of_value(expression));
    edits_.wrap(operands[0], {held.back().name + " = ", ", " + location.text});
    follow(expression, type, held, {.is_polynomial = !is_division});
    edits_.wrap(expression, {"(", ")"});
  }

  // "n /= x" with an integer n. The floating result is converted at once, so it is computed again.
  void check_integer_update(CXCursor expression) {
    const std::vector<CXCursor> operands = operands_of(expression);
    const auto type = float_type_of(operands.at(1));
    const auto lvalue = read_lvalue(unit_, operands[0]);
    if (!type || !lvalue)
      return;
    const HeldFloat right = {edits_.capture(operands[1], type->name), *type};
    const HeldFloat result = {calls_.temporary(type->name), *type};
    const SourceType own = layout_of_value(expression);
    edits_.wrap(operands[0], {result.name + " = ", ", " + edits_.locate(*lvalue, own).text});
    edits_.follow(expression, own.name,
                  fmt::format("{} {} {}, {}", result.name, operator_of(unit_, expression),
                              right.name, match(result, {right}, {})));
    edits_.wrap(expression, {"(", ")"});
  }

  // The same collective, with "max", tells whether any operand of this result was such a value.
  void check_collective(CXCursor call, const FloatType& type) {
    const std::vector<CXCursor> operands = operands_of(call);
    const HeldFloat own = {edits_.capture(operands.at(1), type.name), type};
    const HeldFloat result = {calls_.temporary(type.name), type};
    const std::string name = name_of(call), is_inherited = calls_.temporary("int");
    const char* relation = seeks_nan_ ? ">" : ">=";
    const std::string cluster =
        operands.size() > 2 ? ", " + std::string(unit_.text(span_of(operands[2]))) : "";
    edits_.wrap(call,
                {"(" + result.name + " = ",
                 fmt::format(", {} = {}max({}{}), {}, {})", is_inherited,
                             name.substr(0, name.size() - 3), own.compared(relation), cluster,
                             calls_.match(Point::Kind::match, result.compared(relation) + " && " +
                                                                  is_inherited + " <= 0"),
                             result.name)});
  }

  // The stored value is read back, as the rounding mode decides whether it overflows.
  void check_half_store(CXCursor call) {
    const std::vector<CXCursor> operands = operands_of(call);
    std::vector<HeldFloat> held;
    hold(operands.at(1), held);
    const std::string width = float_type_of(operands[1]).value().width;
    const HeldFloat stored = {calls_.temporary("float" + width), {"float" + width, 4, width}};
    const std::string index = edits_.capture(operands.at(2), "ulong");
    edits_.follow(call, "",
                  fmt::format("{} = vload{}_half{}({}, {}), {}", stored.name,
                              name_of(call).starts_with("vstorea") && !width.empty() ? "a" : "",
                              width, index, edits_.capture_pointer(operands.at(3)),
                              match(stored, held, {})));
  }

  std::string in_any_lane(const HeldFloat& value, const std::string& test) {
    if (value.type.width.empty())
      return test;
    mask_types_.insert(value.mask_type());
    return fmt::format("__cldbg_any_{}({})", value.mask_type(), test);
  }

  std::string match(const HeldFloat& result, const std::vector<HeldFloat>& operands,
                    const Operation& operation) {
    // Sums and products of finite numbers give a NaN only by way of an infinity.
    const char* is_inherited = seeks_nan_ ? ">" : ">=";
    std::string by_lane =
        result.compared(seeks_nan_ || operation.is_polynomial ? is_inherited : "==");
    std::string as_wholes;
    for (const HeldFloat& operand : operands)
      if (operand.type.name == result.type.name && !operation.mixes_lanes)
        by_lane += " & " + operand.compared(seeks_nan_ ? "<=" : "<");
      else
        as_wholes += " && !" + in_any_lane(operand, operand.compared(is_inherited));
    return calls_.match(operation.point, in_any_lane(result, by_lane) + as_wholes);
  }

  void follow(CXCursor expression, const FloatType& type, const std::vector<HeldFloat>& operands,
              const Operation& operation) {
    const HeldFloat result = {calls_.temporary(type.name), type};
    edits_.wrap(expression, {"(" + result.name + " = ",
                             ", " + match(result, operands, operation) + ", " + result.name + ")"});
  }

  bool seeks_nan_;
  const TranslationUnit& unit_;
  LogCalls& calls_;
  ExpressionEdits& edits_;
  CursorSet in_polynomial_; // Sums and products that are checked with the one around them.
  std::set<std::string> mask_types_;
};

} // namespace

std::unique_ptr<SearchChecks> float_checks(bool seeks_nan, LogCalls& calls,
                                           ExpressionEdits& edits) {
  return std::make_unique<FloatChecks>(seeks_nan, calls, edits);
}

} // namespace cldbg::instrument
