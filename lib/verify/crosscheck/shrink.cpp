#include "lib/verify/crosscheck/shrink.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::crosscheck {
namespace {

using Replace = std::function<ExpressionPtr(const ExpressionPtr&)>;

std::size_t cost_of(Type type) {
  const std::size_t element = type.scalar == Scalar::i32   ? 0
                              : type.scalar == Scalar::f32 ? 1
                                                           : 2 + static_cast<int>(type.scalar);
  return 1000 * type.width + 30 * element;
}

std::size_t cost_of_node(const Expression& node, const Variables& variables) {
  if (!node.is_number())
    return cost_of({Scalar::i32, 4}) + node.word.size();
  if (!node.variable)
    return cost_of(node.type()) + node.word.size();
  const auto& standard = variables.of_type(node.type());
  return cost_of(node.type()) + (std::ranges::find(standard, node.variable) - standard.begin());
}

bool is_number_variable(const ExpressionPtr& node) {
  return node->variable && node->is_number();
}

// Collects the rewritings of one expression that are defined and cost less.
class Candidates {
public:
  Candidates(const ExpressionPtr& original, const Variables& variables)
      : original_(original), variables_(variables), limit_(cost_of(original, variables)) {}

  void add(const Replace& replace) {
    try {
      const auto candidate = rewrite(original_, replace);
      const Cost cost = cost_of(candidate, variables_);
      if (candidate->is_number() && !candidate->variable && cost < limit_)
        found_[{cost, candidate->text}] = candidate;
    } catch (const Invalid&) {
      return;
    }
  }

  void add(const ExpressionPtr& part, const ExpressionPtr& replacement) {
    add([&](const ExpressionPtr& node) { return node == part ? replacement : nullptr; });
  }

  Expressions cheapest_first() const {
    Expressions sorted;
    for (const auto& [key, candidate] : found_)
      sorted.push_back(candidate);
    return sorted;
  }

private:
  ExpressionPtr original_;
  const Variables& variables_;
  Cost limit_;
  std::map<std::pair<Cost, std::string>, ExpressionPtr> found_;
};

// Changes the type of every variable and cast at once, as their operators demand.
Replace retyping(const std::function<Type(Type)>& new_type,
                 const std::function<Value(const Value&, Type)>& new_value,
                 const Variables& variables) {
  return [=, &variables](const ExpressionPtr& node) -> ExpressionPtr {
    if (!node->is_number() || new_type(node->type()) == node->type())
      return nullptr;
    const Type type = new_type(node->type());
    if (node->variable)
      return make_variable(variables.holding(new_value(node->value, type)));
    if (node->form != Form::cast && node->form != Form::vector_literal)
      return nullptr;
    Expressions operands;
    for (const auto& operand : node->operands)
      operands.push_back(rewrite(operand, retyping(new_type, new_value, variables)));
    operands.resize(std::min<std::size_t>(operands.size(), type.width));
    return make(node->form, type.name(), operands);
  };
}

void add_retypings(Candidates& candidates, Type from, const Variables& variables) {
  const auto plainest = [&](const Value&, Type type) {
    return variables.of_type(type).front()->object.value;
  };
  for (const Scalar element : {Scalar::i32, Scalar::f32, Scalar::u32}) {
    const auto new_type = [=](Type type) {
      return Type{type.scalar == from.scalar ? element : type.scalar, type.width};
    };
    candidates.add(retyping(new_type, convert, variables));
    candidates.add(retyping(new_type, plainest, variables));
  }
  for (const int width : {1, 2}) {
    const auto new_type = [=](Type type) {
      return Type{type.scalar, type.width == from.width ? width : type.width};
    };
    for (int first = 0; from.width > width && first + width <= from.width; ++first) {
      const auto some_lanes = [=](const Value& value, Type type) {
        return Value{type, {value.lanes.begin() + first, value.lanes.begin() + first + width}};
      };
      candidates.add(retyping(new_type, some_lanes, variables));
    }
  }
}

void add_removals(Candidates& candidates, const ExpressionPtr& root, const Variables& variables) {
  visit(root, [&](const ExpressionPtr& node) {
    if (node->variable)
      return;
    candidates.add(root, node);
    if (node->is_number())
      candidates.add(node, stand_in(node, variables));
    for (const auto& operand : node->operands)
      candidates.add(node, operand);
  });
}

} // namespace

Cost cost_of(const ExpressionPtr& expression, const Variables& variables) {
  Cost cost;
  visit(expression, [&](const ExpressionPtr& node) {
    cost.first += !node->variable;
    cost.second += cost_of_node(*node, variables);
  });
  return cost;
}

ExpressionPtr isolated(const ExpressionPtr& expression, const Variables& variables) {
  if (expression->form == Form::opaque)
    return expression;
  Expressions operands;
  const bool needs_object = expression->form == Form::unary && expression->word == "&";
  for (const auto& operand : expression->operands)
    operands.push_back(operand->variable                       ? operand
                       : operand->is_number() && !needs_object ? stand_in(operand, variables)
                                                               : isolated(operand, variables));
  return with_operands(expression, operands);
}

Expressions with_fewer_operations(const ExpressionPtr& expression, const Variables& variables) {
  Candidates candidates(expression, variables);
  add_removals(candidates, expression, variables);
  return candidates.cheapest_first();
}

Expressions plainer_in_any_way(const ExpressionPtr& expression, const Variables& variables) {
  Candidates candidates(expression, variables);
  add_removals(candidates, expression, variables);
  candidates.add([&](const ExpressionPtr& node) {
    return is_number_variable(node) ? make_variable(variables.of_type(node->type()).front())
                                    : nullptr;
  });
  visit(expression, [&](const ExpressionPtr& node) {
    if (node->is_number())
      add_retypings(candidates, node->type(), variables);
    if (is_number_variable(node))
      for (const Type type : {node->type(), Type{Scalar::i32, node->type().width}})
        for (const auto& variable : variables.of_type(type))
          candidates.add(node, make_variable(variable));
  });
  return candidates.cheapest_first();
}

ExpressionPtr with_short_names(const ExpressionPtr& expression, const Variables& variables) {
  std::map<std::string, ExpressionPtr> renamed;
  return rewrite(expression, [&](const ExpressionPtr& node) -> ExpressionPtr {
    if (!is_number_variable(node) || variables.is_standard(*node->variable))
      return nullptr;
    const std::size_t count = renamed.size();
    const auto name = node->type().name() + "_" + std::string(1 + count / 26, 'a' + count % 26);
    return renamed.try_emplace(node->word, make_variable(number_variable(name, node->value)))
        .first->second;
  });
}

} // namespace cldbg::crosscheck
