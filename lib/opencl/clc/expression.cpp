#include "lib/opencl/clc/expression.hpp"

#include "lib/opencl/clc/builtins.hpp"
#include "lib/opencl/clc/literal.hpp"
#include "lib/opencl/clc/operators.hpp"

#include <algorithm>

namespace cldbg::clc {
namespace {

// ---- Text, with no more parentheses than it needs, so that the debugger's grammar is tested too.

int precedence(const Expression& node) {
  switch (node.form) {
  case Form::binary:
    return find_binary_operator(node.word)->precedence;
  case Form::conditional:
    return conditional_precedence;
  case Form::unary:
  case Form::cast:
  case Form::vector_literal:
  case Form::type_query:
    return unary_precedence;
  case Form::call:
    return node.word == "sizeof" || node.word == "vec_step" ? unary_precedence : postfix_precedence;
  default:
    return postfix_precedence;
  }
}

std::string text_of(const Expression& node) {
  const auto operand = [&](std::size_t at, int least_precedence) {
    const Expression& part = *node.operands[at];
    return precedence(part) < least_precedence ? "(" + part.text + ")" : part.text;
  };
  const auto list = [&] {
    std::string parts;
    for (std::size_t at = 0; at < node.operands.size(); ++at)
      parts += (at ? ", " : "") + operand(at, conditional_precedence);
    return "(" + parts + ")";
  };
  switch (node.form) {
  case Form::unary: {
    const auto text = operand(0, unary_precedence);
    const bool would_fuse = text[0] == node.word[0] && (text[0] == '+' || text[0] == '-');
    return node.word + (would_fuse ? " " : "") + text;
  }
  case Form::binary: {
    const int own = precedence(node);
    return operand(0, own) + (node.word == "," ? "" : " ") + node.word + " " + operand(1, own + 1);
  }
  case Form::conditional:
    return operand(0, conditional_precedence + 1) + " ? " + operand(1, conditional_precedence) +
           " : " + operand(2, conditional_precedence);
  case Form::cast: {
    // After a vector type, a parenthesis that opens only a part of the operand starts a literal.
    const bool encloses =
        node.is_number() && node.type().is_vector() && !node.operands[0]->operands.empty();
    return "(" + node.word + ")" + operand(0, encloses ? postfix_precedence + 1 : unary_precedence);
  }
  case Form::vector_literal:
    return "(" + node.word + ")" + list();
  case Form::member:
    return operand(0, postfix_precedence) + node.word;
  case Form::subscript:
    return operand(0, postfix_precedence) + "[" + operand(1, conditional_precedence) + "]";
  case Form::call:
    return node.word + list();
  default:
    return node.word;
  }
}

// ---- Objects and pointers.

const Object& object_at(Address address) {
  if (address.index >= std::ssize(address.array))
    throw Undefined("a pointer past the end of an array is followed");
  return address.array[address.index];
}

void designate(Expression& node, Address place) {
  const Object& object = object_at(place);
  node.place = place;
  node.shape = object.shape;
  node.value = object.value;
  node.target = object.target;
}

void point(Expression& node, Address target) {
  node.shape = Shape::pointer;
  node.target = target;
}

const Value& number(const Expression& node) {
  if (!node.is_number())
    throw Invalid("the operation takes a number");
  return node.value;
}

Address pointer(const Expression& node) {
  if (node.shape == Shape::array)
    return {object_at(*node.place).parts, 0};
  if (node.shape != Shape::pointer)
    throw Invalid("the operation takes a pointer");
  return node.target;
}

// No pointer of the model is null.
Value truth(const Expression& node) {
  return node.shape == Shape::pointer ? integer_value(int_type, 1) : number(node);
}

// POINTER + INDEX, in either order; or POINTER - INDEX.
Address offset(const Expression& left, const Expression& right, int sign) {
  const bool reversed = left.is_number() && sign > 0;
  const Address base = pointer(reversed ? right : left);
  const Value& index = number(reversed ? left : right);
  if (index.type.is_float() || index.type.is_vector())
    throw Invalid("an index is a scalar integer");
  const Integer moved = base.index + sign * index.lanes[0].integer;
  if (moved < 0 || moved > std::ssize(base.array))
    throw Undefined("a pointer leaves its array");
  return {base.array, static_cast<std::ptrdiff_t>(moved)};
}

void evaluate_pointer_binary(Expression& node, const Expression& left, const Expression& right) {
  const auto family = find_binary_operator(node.word)->family;
  if (family == "logical" && !truth(left).type.is_vector() && !truth(right).type.is_vector()) {
    node.value = apply_binary(node.word, truth(left), truth(right));
  } else if (node.word == "+" || (node.word == "-" && right.is_number())) {
    point(node, offset(left, right, node.word == "+" ? 1 : -1));
  } else if (node.word == "-" || family == "comparison") {
    const Address a = pointer(left), b = pointer(right);
    if (a.array.data() != b.array.data() || a.array.size() != b.array.size())
      throw Invalid("the pointers are into different objects");
    node.value = apply_binary(node.word, integer_value(difference_type, a.index),
                              integer_value(difference_type, b.index));
  } else {
    throw Invalid("the operator takes numbers");
  }
}

void evaluate_member(Expression& node, const Expression& owner) {
  const bool follows = node.word.starts_with("->");
  const auto name = node.word.substr(follows ? 2 : 1);
  if (!follows && owner.shape != Shape::record) {
    node.value = apply_swizzle(number(owner), name);
    return;
  }
  for (const Object& member : object_at(follows ? pointer(owner) : *owner.place).parts)
    if (member.name == name)
      return designate(node, {{&member, 1}, 0});
  throw Invalid("there is no member " + name);
}

// ---- Sizes.

int size_of(Type type) {
  if (type.is_bool())
    throw Undefined("the size of bool is the implementation's choice");
  return type.size();
}

int size_of(const Object& object) {
  if (object.shape == Shape::array)
    return static_cast<int>(object.parts.size()) * size_of(object.parts[0]);
  if (object.shape != Shape::number)
    throw Invalid("only the device knows the size of a record or a pointer");
  return size_of(object.value.type);
}

void evaluate_query(Expression& node, Type type) {
  const bool counts_lanes = node.word.starts_with("vec_step");
  node.value =
      integer_value(size_type, counts_lanes ? size_of(type) / type.element_size() : size_of(type));
  node.has_fixed_type = !counts_lanes; // The specification says int, and Clang size_t.
}

Values numbers(const Expressions& operands) {
  Values values;
  for (const auto& operand : operands)
    values.push_back(number(*operand));
  return values;
}

bool is_signed_char(const Expression& node) {
  return node.word == "," ? is_signed_char(*node.operands[1]) : node.word == "signed char";
}

void evaluate_builtin(Expression& node, const Builtin& builtin) {
  Values arguments;
  for (const auto& operand : node.operands)
    arguments.push_back(as_argument(number(*operand), is_signed_char(*operand)));
  node.value = apply_builtin(builtin, arguments);
  const auto ulps = allowed_ulps(builtin, arguments);
  if (!ulps)
    throw Undefined("the specification does not bound the error of " + node.word + " there");
  node.ulps = *ulps;
}

void evaluate_call(Expression& node) {
  if (const Builtin* builtin = find_builtin(node.word))
    return evaluate_builtin(node, *builtin);
  if (node.operands.size() != 1)
    throw Invalid("only the device can evaluate " + node.word);
  const Expression& operand = *node.operands[0];
  if (node.word == "sizeof" && operand.place)
    node.value = integer_value(size_type, size_of(object_at(*operand.place)));
  else if (node.word == "sizeof" || node.word == "vec_step")
    evaluate_query(node, number(operand).type);
  else
    node.value = apply_conversion(node.word, number(operand));
}

// ---- The rest.

Type named_type(const std::string& spelling) {
  const auto type = find_type(spelling);
  if (!type)
    throw Invalid("there is no type " + spelling);
  return *type;
}

void evaluate_cast(Expression& node, const Expression& operand) {
  if (node.word.ends_with('*')) {
    const Address target = pointer(operand);
    const Object& first = target.array[0];
    if (!node.word.ends_with(" " + first.value.type.name() + " *") || first.shape != Shape::number)
      throw Invalid("a pointer is cast only to its own type");
    return point(node, target);
  }
  const Type type = named_type(node.word);
  // In parentheses, these would read as a vector literal.
  if (type.is_vector() && !operand.operands.empty() &&
      (operand.word == "," || number(operand).type.is_bool()))
    throw Invalid("the operand cannot be written after a vector type");
  node.value = apply_cast(type, number(operand));
}

void evaluate_conditional(Expression& node, const Expression& condition, const Expression& chosen,
                          const Expression& other) {
  node.value = apply_conditional(truth(condition), number(chosen), number(other));
  const bool widens_both =
      node.type().is_vector() && !chosen.type().is_vector() && !other.type().is_vector();
  if (widens_both && (chosen.text + other.text).find("(signed char)") != std::string::npos)
    throw Invalid("Clang makes a vector of signed char, which is no type of the language");
}

void evaluate_unary(Expression& node, const Expression& operand) {
  if (node.word == "*")
    designate(node, pointer(operand));
  else if (node.word == "&" && operand.place)
    point(node, *operand.place);
  else if (node.word == "&")
    throw Invalid("& takes an object");
  else
    node.value = apply_unary(node.word, node.word == "!" ? truth(operand) : number(operand));
}

void evaluate(Expression& node) {
  const auto operand = [&](std::size_t at) -> const Expression& { return *node.operands.at(at); };
  switch (node.form) {
  case Form::literal:
    node.value = literal_value(node.word);
    node.has_fixed_type = !node.type().is_bool(); // The specification says int, and Clang bool.
    return;
  case Form::unary:
    return evaluate_unary(node, operand(0));
  case Form::binary:
    if (!operand(0).is_number() || !operand(1).is_number())
      return evaluate_pointer_binary(node, operand(0), operand(1));
    node.value = apply_binary(node.word, operand(0).value, operand(1).value);
    node.ulps = allowed_ulps(node.word, node.type());
    return;
  case Form::conditional:
    return evaluate_conditional(node, operand(0), operand(1), operand(2));
  case Form::cast:
    return evaluate_cast(node, operand(0));
  case Form::vector_literal:
    node.value = apply_vector_literal(named_type(node.word), numbers(node.operands));
    return;
  case Form::member:
    return evaluate_member(node, operand(0));
  case Form::subscript:
    return designate(node, offset(operand(0), operand(1), 1));
  case Form::call:
    return evaluate_call(node);
  case Form::type_query: {
    const auto open = node.word.find('(') + 1;
    return evaluate_query(node, named_type(node.word.substr(open, node.word.size() - open - 1)));
  }
  default:
    throw Invalid("only the device can evaluate this");
  }
}

} // namespace

std::string Expression::family() const {
  const auto takes_pointer = [&] {
    return std::ranges::any_of(operands, [](const auto& part) { return !part->is_number(); });
  };
  switch (form) {
  case Form::variable:
    return "variable";
  case Form::literal:
    return literal_family(word);
  case Form::unary:
    if (word == "*")
      return "dereference";
    if (word == "&")
      return "address";
    return word == "!" ? "not" : "unary";
  case Form::binary:
    return takes_pointer() && (word == "+" || word == "-")
               ? "pointer-arithmetic"
               : std::string(find_binary_operator(word)->family);
  case Form::conditional:
    return "conditional";
  case Form::cast:
    return is_number() ? "cast" : "pointer-cast";
  case Form::vector_literal:
    return "vector-literal";
  case Form::member:
    return takes_pointer() ? "member" : "swizzle";
  case Form::subscript:
    return "subscript";
  case Form::call:
  case Form::type_query:
    if (word.starts_with("sizeof"))
      return "sizeof";
    if (find_builtin(word))
      return "builtin";
    return word.starts_with("vec_") ? "vec_step" : "conversion";
  default:
    return "expression";
  }
}

std::span<const std::string_view> families() {
  static constexpr std::string_view names[] = {"address",
                                               "arithmetic",
                                               "bitwise",
                                               "bool-literal",
                                               "builtin",
                                               "cast",
                                               "character-literal",
                                               "comma",
                                               "comparison",
                                               "conditional",
                                               "conversion",
                                               "dereference",
                                               "expression",
                                               "float-literal",
                                               "integer-literal",
                                               "logical",
                                               "member",
                                               "not",
                                               "pointer-arithmetic",
                                               "pointer-cast",
                                               "shift",
                                               "sizeof",
                                               "subscript",
                                               "swizzle",
                                               "unary",
                                               "variable",
                                               "vec_step",
                                               "vector-literal"};
  return names;
}

ExpressionPtr make_variable(const VariablePtr& variable) {
  const auto node = std::make_shared<Expression>();
  node->variable = variable;
  node->text = node->word = variable->name();
  designate(*node, {{&variable->object, 1}, 0});
  return node;
}

ExpressionPtr make(Form form, const std::string& word, Expressions operands) {
  for (const auto& operand : operands) {
    if (operand->ulps > 0 && word != "sizeof")
      throw Undefined(operand->text + " may be inexact, so it must stand alone");
    if (!operand->has_fixed_type)
      throw Invalid("compilers differ on the type of " + operand->text);
  }
  const auto node = std::make_shared<Expression>(Expression{form, word, std::move(operands)});
  evaluate(*node);
  node->text = text_of(*node);
  return node;
}

ExpressionPtr make_opaque(const std::string& text, const Expressions& variables,
                          const Value& value) {
  return std::make_shared<Expression>(
      Expression{Form::opaque, text, variables, nullptr, text, Shape::number, value});
}

ExpressionPtr with_operands(const ExpressionPtr& expression, Expressions operands) {
  return operands == expression->operands
             ? expression
             : make(expression->form, expression->word, std::move(operands));
}

void visit(const ExpressionPtr& root, const std::function<void(const ExpressionPtr&)>& visitor) {
  for (const auto& operand : root->operands)
    visit(operand, visitor);
  visitor(root);
}

ExpressionPtr rewrite(const ExpressionPtr& root,
                      const std::function<ExpressionPtr(const ExpressionPtr&)>& replace) {
  if (auto replacement = replace(root))
    return replacement;
  Expressions operands;
  for (const auto& operand : root->operands)
    operands.push_back(rewrite(operand, replace));
  return with_operands(root, std::move(operands));
}

std::vector<VariablePtr> variables_of(const ExpressionPtr& root) {
  std::vector<VariablePtr> found;
  visit(root, [&](const ExpressionPtr& node) {
    const auto is_this = [&](const VariablePtr& other) { return other->name() == node->word; };
    if (node->variable && std::ranges::none_of(found, is_this))
      found.push_back(node->variable);
  });
  return found;
}

} // namespace cldbg::clc
