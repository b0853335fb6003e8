#include "lib/opencl/clc/evaluator.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/builtins.hpp"
#include "lib/opencl/clc/lanes.hpp"
#include "lib/opencl/clc/literal.hpp"
#include "lib/opencl/clc/macros.hpp"
#include "lib/opencl/clc/operands.hpp"
#include "lib/opencl/clc/operators.hpp"
#include "lib/opencl/clc/syntax.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>
#include <utility>

namespace cldbg::clc {
namespace {

// OpenCL C, unlike C, defines "<<" on the bits of any integer.
Value shifted_left(const Value& left, const Value& count) {
  const Type type = apply_binary(">>", left, count).type;
  const Type bits = integer_type(type.element_size(), false, type.width);
  return convert(narrowed(apply_binary("<<", convert(left, bits), count), type), type);
}

Value arithmetic(const std::string& op, const Value& left, const Value& right) {
  try {
    return op == "<<" ? shifted_left(left, right) : apply_binary(op, left, right);
  } catch (const Undefined&) {
    throw;
  } catch (const Invalid& invalid) {
    throw Invalid(
        fmt::format("in {} {} {}, {}", left.type.name(), op, right.type.name(), invalid.what()));
  }
}

class Evaluator {
public:
  explicit Evaluator(const Debuggee& debuggee) : debuggee_(debuggee), operands_(debuggee) {}

  Handle result(std::string_view text, bool runs) {
    operands_.runs = runs;
    return operands_.held(evaluate(parse(text)));
  }

  bool holds(std::string_view text) {
    const Value truth = operands_.truth(evaluate(parse(text)));
    if (truth.type.is_vector())
      throw Invalid("a condition cannot be a vector; use any() or all()");
    return !truth.lanes[0].is_zero();
  }

private:
  Syntax parse(std::string_view text) const {
    const MacroLookup macros =
        with_standard_macros([this](const std::string& name) { return debuggee_.macro(name); });
    return parse_syntax(
        expand_macros(tokenize(text), macros),
        [this](const std::string& name) { return debuggee_.has_typedef(name); },
        [this](const std::string& type) { return model_of(type).is_vector(); });
  }

  // Unless it RUNS, only the result's type has a meaning.
  Operand evaluate_if(bool runs, const Syntax& node) {
    const bool was_running = std::exchange(operands_.runs, runs);
    Operand result = evaluate(node);
    operands_.runs = was_running;
    return result;
  }

  Operand evaluate(const Syntax& node) {
    switch (node.form) {
    case Form::variable:
      return {debuggee_.named(node.word), true};
    case Form::literal:
      return literal(node.word);
    case Form::unary:
      return unary(node.word, evaluate(node.operands[0]));
    case Form::binary:
      return binary(node);
    case Form::conditional:
      return conditional(node);
    case Form::cast:
    case Form::vector_literal:
      return cast(node);
    case Form::member:
      return member(node);
    case Form::subscript:
      return subscript(node);
    case Form::call:
      return call(node);
    case Form::type_query:
      return type_query(node.word);
    case Form::repetition:
      return repetition(node);
    case Form::list:
      return debuggee_.array_of(handles_of(node.operands));
    default:
      return assignment(node);
    }
  }

  Value literal(const std::string& text) const {
    const Value value = literal_value(text);
    const bool is_single =
        value.type.scalar == Scalar::f64 && debuggee_.macro(single_precision_macro);
    return is_single ? convert(value, {Scalar::f32}) : value;
  }

  Operand unary(const std::string& op, const Operand& operand) const {
    if (op == "*")
      return operands_.element(operand.is_pointer() ? operand : operands_.pointer(operand), 0);
    if (op == "!")
      return apply_unary(op, operands_.truth(operand));
    if (op != "&")
      return apply_unary(op, operands_.number(operand));
    if (!operand.is_lvalue || !operand.lanes.empty())
      throw Invalid("& takes an object in memory");
    return debuggee_.address_of(*operand.handle);
  }

  Operand binary(const Syntax& node) {
    const Operand left = evaluate(node.operands[0]);
    if (node.word == "&&" || node.word == "||")
      return logical(node.word, operands_.truth(left), node.operands[1]);
    if (node.word == ",")
      return operands_.loaded(evaluate(node.operands[1]));
    const Operand first = left.is_number() ? operands_.number(left) : left;
    return combine(node.word, first, evaluate(node.operands[1]));
  }

  // A scalar on the left may decide alone, but not beside a vector.
  Operand logical(const std::string& op, const Value& left, const Syntax& right) {
    if (operands_.runs && !left.type.is_vector() && left.lanes[0].is_zero() == (op == "&&") &&
        !evaluate_if(false, right).is_vector())
      return integer_value(int_type, op == "||");
    return arithmetic(op, left, operands_.truth(evaluate(right)));
  }

  Operand combine(const std::string& op, const Operand& left, const Operand& right) const {
    if (!left.is_pointer() && !right.is_pointer())
      return arithmetic(op, operands_.number(left), operands_.number(right));
    if (find_binary_operator(op)->family == "comparison")
      return apply_binary(op, operands_.address(left), operands_.address(right));
    if (op == "+" && right.is_pointer())
      return debuggee_.moved(operands_.pointer(right), operands_.index(left));
    if ((op == "+" || op == "-") && !right.is_pointer())
      return debuggee_.moved(operands_.pointer(left),
                             operands_.index(right) * (op == "+" ? 1 : -1));
    if (op != "-" || !left.is_pointer())
      throw Invalid("the operator " + op + " takes no pointer there");
    const std::size_t stride = left.handle->stride;
    if (stride == 0 || stride != right.handle->stride)
      throw Invalid("pointers to different types are subtracted");
    const Integer distance =
        operands_.address(left).lanes[0].integer - operands_.address(right).lanes[0].integer;
    return integer_value(difference_type, distance / Integer{stride});
  }

  Operand conditional(const Syntax& node) {
    const Value condition = operands_.truth(evaluate(node.operands[0]));
    const bool is_true = !condition.lanes[0].is_zero();
    const auto choice = [&](std::size_t which) {
      const bool is_needed = condition.type.is_vector() || is_true == (which == 1);
      const bool was_running = std::exchange(operands_.runs, operands_.runs && is_needed);
      Operand result = operands_.loaded(evaluate(node.operands[which]));
      operands_.runs = was_running;
      return result;
    };
    const Operand first = choice(1), second = choice(2);
    if (first.is_number() && second.is_number())
      return apply_conditional(condition, first.value, second.value);
    if (condition.type.is_vector())
      throw Invalid("a vector condition chooses between numbers");
    const Operand &taken = is_true ? first : second, &other = is_true ? second : first;
    return taken.is_number() && other.is_pointer() ? operands_.converted(taken, other) : taken;
  }

  // Something of the type. That of a built-in type needs no debugger.
  Operand model_of(const std::string& spelling) const {
    std::string name, suffixes;
    for (const std::string_view word : split(spelling, ' ')) {
      if (word == "*" || word.starts_with('['))
        suffixes += " " + std::string(word);
      else if (!is_qualifier(word))
        name += (name.empty() ? "" : " ") + std::string(word);
    }
    const auto type = find_type(name);
    const bool is_signed_char = name == "signed char";
    if (type && suffixes.empty() && !is_signed_char)
      return integer_value(*type, 0);
    return debuggee_.of_type((type && !is_signed_char ? type->name() : name) + suffixes);
  }

  Operand cast(const Syntax& node) {
    const Operand model = model_of(node.word);
    const bool has_braces = node.form == Form::cast && node.operands[0].form == Form::list;
    if (has_braces && (!model.is_vector() || node.operands[0].operands.size() < 2))
      throw Invalid("a literal in braces must be a vector with all its components");
    std::vector<Operand> parts;
    for (const Syntax& part : has_braces ? node.operands[0].operands : node.operands)
      parts.push_back(evaluate(part));
    Operand result;
    if ((node.form == Form::vector_literal || has_braces) && model.is_vector()) {
      result = vector_literal(model.type(), parts);
    } else {
      result = operands_.converted(parts.back(), model);
    }
    if (!model.handle || !model.is_number())
      return result;
    return debuggee_.create(*model.handle, operands_.bytes(result)); // It keeps a typedef's name.
  }

  Operand vector_literal(Type type, const std::vector<Operand>& parts) const {
    if (parts.size() == 1 && parts[0].is_number() && parts[0].type().is_bool())
      throw Undefined("true may become 1 or -1 in a vector literal of one part");
    if (parts.size() == 1)
      return operands_.converted(parts[0], integer_value(type, 0));
    Values values;
    for (const Operand& part : parts)
      values.push_back(narrowed(operands_.number(part), type));
    return apply_vector_literal(type, values);
  }

  // GDB takes "." for "->" too.
  Operand member(const Syntax& node) {
    const Operand owner = evaluate(node.operands[0]);
    const bool follows = node.word.starts_with("->");
    return operands_.member(follows || owner.is(Handle::Kind::pointer) ? unary("*", owner) : owner,
                            node.word.substr(follows ? 2 : 1));
  }

  Operand subscript(const Syntax& node) {
    const Operand left = evaluate(node.operands[0]), right = evaluate(node.operands[1]);
    return right.is_pointer() ? operands_.element(right, operands_.index(left))
                              : operands_.element(left, operands_.index(right));
  }

  // The count is part of the type.
  Operand repetition(const Syntax& node) {
    const Operand first = evaluate(node.operands[0]);
    if (!first.is_lvalue || !first.lanes.empty())
      throw Invalid("@ takes an object in memory");
    const bool was_running = std::exchange(operands_.runs, true);
    const Integer count = operands_.index(evaluate(node.operands[1]));
    operands_.runs = was_running;
    if (count < 1)
      throw Invalid("@ takes a count of at least 1");
    return {debuggee_.repeated(*first.handle, count), true};
  }

  using Writes = std::vector<std::pair<Operand, Operand>>;

  void add_writes(const Operand& target, const Syntax& source, Writes& writes) {
    if (source.form != Form::list) {
      const Operand value = evaluate(source);
      const bool is_converted = target.is_number() || target.is(Handle::Kind::pointer);
      writes.emplace_back(target, is_converted ? operands_.converted(value, target) : value);
      return;
    }
    const std::vector<Operand> parts = operands_.parts(target, source.operands.size());
    for (std::size_t at = 0; at < parts.size(); ++at)
      add_writes(parts[at], source.operands[at], writes);
  }

  // GDB's "x = {1, {2, 3}}". All values are converted before any is written.
  Operand assign_list(const Operand& target, const Syntax& list) {
    Writes writes;
    add_writes(target, list, writes);
    for (const auto& [part, value] : writes)
      operands_.assign(part, value);
    return target;
  }

  Operand assignment(const Syntax& node) {
    const Operand target = evaluate(node.operands[0]);
    const bool takes_any_type = target.handle && target.handle->takes_any_type;
    if (node.word == "=" && node.operands[1].form == Form::list && !takes_any_type)
      return assign_list(target, node.operands[1]);
    if (node.word == "=")
      return operands_.assign(target, evaluate(node.operands[1]));
    const Operand before = operands_.loaded(target);
    const Type step_type = before.is_vector() ? before.type().element() : int_type;
    const Operand change = node.operands.size() > 1
                               ? evaluate(node.operands[1])
                               : convert(integer_value(int_type, 1), step_type);
    const std::string op = node.word.substr(0, node.word.size() - 1);
    const Operand after = operands_.assign(target, combine(op, before, change));
    return node.form == Form::postfix ? before : after;
  }

  static Value measure(std::string_view query, const Operand& operand) {
    if (query.starts_with("sizeof"))
      return integer_value(size_type, operand.size());
    if (!operand.is_number())
      throw Invalid("vec_step takes a scalar or a vector");
    return integer_value(size_type, operand.type().size() / operand.type().element_size());
  }

  Value type_query(const std::string& text) const {
    const std::size_t start = text.find('(') + 1;
    return measure(text, model_of(text.substr(start, text.size() - start - 1)));
  }

  // ---- Calls.

  std::vector<Handle> handles_of(const std::vector<Syntax>& nodes) {
    std::vector<Handle> handles;
    for (const Syntax& node : nodes)
      handles.push_back(operands_.held(evaluate(node)));
    return handles;
  }

  static void require_arguments(const Syntax& node, std::size_t count) {
    if (node.operands.size() != count)
      throw Invalid(fmt::format("{} is given {} arguments in place of {}", node.word,
                                node.operands.size(), count));
  }

  Operand call(const Syntax& node) {
    const std::string& name = node.word;
    if (name == "sizeof" || name == "vec_step")
      return measure(name, evaluate_if(false, node.operands[0]));
    if (name.starts_with('$'))
      return debuggers_function(node);
    if (debuggee_.has_function(name))
      return programs_function(node);
    if (const Builtin* builtin = find_builtin(name))
      return builtin_function(*builtin, node);
    if (name.starts_with("as_") || name.starts_with("convert_")) {
      require_arguments(node, 1);
      const Operand operand = evaluate(node.operands[0]);
      return name.starts_with("as_") ? reinterpreted(name, operand)
                                     : converted_by(name, operands_.number(operand));
    }
    if (const auto model =
            find_data_type("int" + name.substr(std::min<std::size_t>(5, name.size())));
        name.starts_with("vload") && model && model->is_vector())
      return vector_load(node, model->width);
    return work_item_function(node);
  }

  Operand debuggers_function(const Syntax& node) {
    const Handle function = debuggee_.named(node.word);
    return {debuggee_.call(function, handles_of(node.operands), operands_.runs),
            node.word == "$var"};
  }

  Operand programs_function(const Syntax& node) {
    const Handle function = debuggee_.named(node.word);
    std::vector<Handle> arguments;
    for (const Syntax& argument : node.operands) {
      const Handle parameter = debuggee_.parameter(function, arguments.size());
      arguments.push_back(operands_.held(operands_.converted(evaluate(argument), parameter)));
    }
    return debuggee_.call(function, arguments, operands_.runs);
  }

  Value builtin_function(const Builtin& builtin, const Syntax& node) {
    Values arguments;
    for (const Syntax& argument : node.operands) {
      const Operand given = evaluate(argument);
      arguments.push_back(as_argument(operands_.number(given), given.is_signed_char));
    }
    const Overload& overload = choose_overload(builtin, arguments);
    if (!operands_.runs)
      return integer_value(overload.result, 0);
    for (std::size_t at = 0; at < arguments.size(); ++at)
      arguments[at] = narrowed(arguments[at], overload.parameters[at]);
    return apply_builtin(builtin, arguments);
  }

  // No function takes a bool, so that is promoted.
  static Value converted_by(const std::string& function, const Value& given) {
    const Value operand = given.type.is_bool() ? convert(given, int_type) : given;
    const Conversion conversion = find_conversion(function);
    return apply_conversion(function,
                            conversion.saturates ? operand : narrowed(operand, conversion.type));
  }

  // The bytes are those of the host, which is the device.
  Operand reinterpreted(const std::string& function, const Operand& operand) const {
    const auto type = find_type(function.substr(3));
    if (!type || type->is_bool() || !operand.is_number() || operand.type().is_bool())
      throw Invalid("there is no function " + function + " for that argument");
    if (operand.type().size() != type->size())
      throw Invalid(function + " takes a value of its own size, and not " + operand.type().name());
    if (operand.type().width == 3 && type->width != 3)
      throw Undefined("a vector of three has no fourth component");
    const auto is_nan = [](const Lane& lane) { return std::isnan(lane.real); };
    if (operands_.runs && std::ranges::any_of(operand.value.lanes, is_nan))
      throw Undefined("the bits of a computed NaN are not specified");
    return debuggee_.create(debuggee_.of_type(type->name()), operands_.bytes(operand));
  }

  Value vector_load(const Syntax& node, int width) {
    require_arguments(node, 2);
    const Integer first = operands_.index(evaluate(node.operands[0])) * width;
    const Operand pointer = operands_.pointer(evaluate(node.operands[1]));
    const Type element = operands_.number(operands_.element(pointer, first)).type;
    if (element.is_vector() || element.is_bool())
      throw Invalid(node.word + " takes a pointer to scalars");
    return each_lane({element.scalar, width}, [&](int at) {
      return operands_.number(operands_.element(pointer, first + at)).lanes[0];
    });
  }

  Value work_item_function(const Syntax& node) {
    const std::string& name = node.word;
    if (!debuggee_.work_item(name, 0))
      throw Invalid(name + " is not among the functions that cldbg can evaluate");
    constexpr Type uint_type{Scalar::u32};
    const bool is_uint = name == "get_work_dim" || name.find("sub_group") != std::string::npos;
    const bool takes_dimension = !is_uint && !name.ends_with("_linear_id");
    require_arguments(node, takes_dimension);
    const Integer dimension = takes_dimension ? operands_.index(evaluate(node.operands[0])) : 0;
    return integer_value(is_uint ? uint_type : size_type,
                         debuggee_.work_item(name, wrap(dimension, uint_type)).value_or(0));
  }

  const Debuggee& debuggee_;
  Operands operands_;
};

} // namespace

Handle evaluate(std::string_view text, const Debuggee& debuggee) {
  return Evaluator(debuggee).result(text, true);
}

Handle evaluate_type(std::string_view text, const Debuggee& debuggee) {
  return Evaluator(debuggee).result(text, false);
}

bool evaluate_condition(std::string_view text, const Debuggee& debuggee) {
  return Evaluator(debuggee).holds(text);
}

} // namespace cldbg::clc
