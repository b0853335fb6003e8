#include "lib/verify/crosscheck/known.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/parser.hpp"

#include <algorithm>
#include <fnmatch.h>

namespace cldbg::crosscheck {
namespace {

using Rule = KnownFaults::Rule;

bool matches(std::string_view pattern, const std::string& text) {
  return fnmatch(std::string(pattern).c_str(), text.c_str(), 0) == 0;
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (const auto word : split(text, ' '))
    if (!word.empty())
      words.emplace_back(word);
  return words;
}

// ---- The operation and its operands.

// FAMILY, or FAMILY:PATTERN for the operator, type or selector as it is written.
bool is_operation(const Expression& node, std::string_view choices) {
  return std::ranges::any_of(split(choices, ','), [&](std::string_view choice) {
    const auto colon = choice.find(':');
    return choice.substr(0, colon) == node.family() &&
           (colon == choice.npos || matches(choice.substr(colon + 1), node.word));
  });
}

bool is_of_kind(const Expression& operand, std::string_view choices) {
  const Type type = operand.type();
  return std::ranges::any_of(split(choices, ','), [&](std::string_view kind) {
    if (kind == "*" || kind == "scalar")
      return kind == "*" || !type.is_vector();
    if (!operand.is_number())
      return kind == "pointer";
    return kind == "vector" ? type.is_vector() : matches(kind, type.name());
  });
}

bool has_form(const Expression& node, const Rule& rule) {
  if (!is_operation(node, rule.operations) || rule.operands.size() > node.operands.size())
    return false;
  for (std::size_t at = 0; at < rule.operands.size(); ++at)
    if (!is_of_kind(*node.operands[at], rule.operands[at]))
      return false;
  return true;
}

// ---- The wrong answer.

constexpr int all_lanes = -1;

constexpr std::string_view more_lanes = " ...";

// In a rule's expression, "op" stands for the operator of the operation.
std::string with_operator(std::string text, const std::string& word) {
  constexpr std::string_view name = " op ";
  for (std::size_t at = 0; (at = text.find(name, at)) != text.npos; at += 1 + word.size())
    text.replace(at, name.size(), " " + word + " ");
  return text;
}

// A rule's expression, over the node's operands or one lane of them. Empty if it has no value.
std::optional<Value> evaluate(const std::string& text, const ExpressionPtr& node, int lane) {
  const auto bind = [&](const std::string& name, const ExpressionPtr& operand) {
    if (lane == all_lanes || !operand->type().is_vector())
      return operand->is_number() ? make_variable(number_variable(name, operand->value)) : operand;
    if (operand->type().width != node->type().width)
      throw Invalid("the operand has no such lane");
    return make_variable(number_variable(name, operand->value.component(lane)));
  };
  const Scope scope = [&](const std::string& name) -> ExpressionPtr {
    const auto position = name == "last"     ? node->operands.size() - 1
                          : name.size() == 1 ? std::string_view("abc").find(name)
                                             : std::string::npos;
    if (position < node->operands.size())
      return bind(name, node->operands[position]);
    return name == "result" ? bind(name, node) : nullptr;
  };
  try {
    const auto result = parse_expression(with_operator(text, node->word), scope);
    return result->is_number() ? std::optional(result->value) : std::nullopt;
  } catch (const Invalid&) {
    return std::nullopt;
  }
}

bool holds(const Rule& rule, const ExpressionPtr& node, int lane) {
  if (rule.condition.empty())
    return true;
  const auto truth = evaluate(rule.condition, node, lane);
  return truth && !truth->type.is_vector() && !truth->lanes[0].is_zero();
}

bool reads_as(const std::string& seen, const Value& value) {
  const auto read = from_text(seen, value.type);
  return read && same_value(*read, value);
}

// Whether SEEN, a value of TYPE, begins with the lanes of START.
bool begins_with(const std::string& seen, const Type& type, const Value& start) {
  const auto read = from_text(seen, type);
  if (!read || read->type != type || start.type.width > type.width)
    return false;
  for (int lane = 0; lane < start.type.width; ++lane)
    if (!same_value(read->component(lane), start.component(lane)))
      return false;
  return true;
}

bool predicts(const Rule& rule, const ExpressionPtr& node, int lane, const std::string& seen) {
  if (!holds(rule, node, lane))
    return false;
  if (is_refusal(seen) || is_refusal(rule.answer))
    return is_refusal(rule.answer) && matches(rule.answer, seen);
  if (rule.answer == "*" || rule.answer == seen)
    return true;
  const auto answer = evaluate(rule.answer, node, lane);
  if (!answer)
    return false;
  if (rule.aspect == Aspect::type)
    return answer->type.name() == seen;
  if (rule.gives_first_lanes)
    return begins_with(seen, node->type(), *answer);
  try {
    return reads_as(seen, *answer) ||
           reads_as(seen, convert(*answer, {node->type().scalar, answer->type.width}));
  } catch (const Undefined&) {
    return false;
  }
}

// The rule that predicts a wrong lane, provided that each other one is predicted by some rule too.
const Rule* rule_for_lanes(const std::vector<const Rule*>& rules, const ExpressionPtr& node,
                           const std::string& seen) {
  const auto read = from_text(seen, node->type());
  if (!read || read->type != node->type() || !read->type.is_vector())
    return nullptr;
  const Rule* found = nullptr;
  for (int lane = 0; lane < read->type.width; ++lane) {
    const Value part = read->component(lane);
    if (same_value(part, node->value.component(lane), node->ulps))
      continue;
    const auto rule = std::ranges::find_if(
        rules, [&](const Rule* each) { return predicts(*each, node, lane, to_text(part)); });
    if (rule == rules.end())
      return nullptr;
    found = *rule;
  }
  return found;
}

// A pointer, array or record has no value to compare, so its faults show in what uses it.
void add_suspects(const ExpressionPtr& node, Expressions& suspects) {
  suspects.push_back(node);
  for (const auto& operand : node->operands)
    if (!operand->is_number() || (node->form == Form::unary && node->word == "&"))
      add_suspects(operand, suspects);
}

// ASPECT OPERATION [KIND...] [if CONDITION] => ANSWER
void parse_rule(Rule& rule, std::string_view text) {
  const auto arrow = text.find(" => ");
  const auto head = text.substr(0, arrow);
  const auto keyword = head.find(" if ");
  const auto words = words_of(head.substr(0, keyword));
  const auto aspect = std::ranges::find(aspects, words.empty() ? "" : words[0], aspect_name);
  if (arrow == text.npos || words.size() < 2 || aspect == std::end(aspects))
    throw Error(
        "expected 'crosscheck: value|type|size OPERATION [KIND...] [if CONDITION] => ANSWER'");
  rule.aspect = *aspect;
  rule.operations = words[1];
  for (const auto choice : split(rule.operations, ','))
    if (const auto family = choice.substr(0, choice.find(':'));
        !std::ranges::count(families(), family))
      throw Error("there is no operation '" + std::string(family) + "'");
  rule.operands.assign(words.begin() + 2, words.end());
  rule.condition = keyword == head.npos ? "" : head.substr(keyword + 4);
  rule.answer = trim(text.substr(arrow + 4));
  rule.gives_first_lanes = rule.answer.ends_with(more_lanes);
  if (rule.gives_first_lanes)
    rule.answer.resize(rule.answer.size() - more_lanes.size());
  const Scope nothing = [](const std::string&) { return nullptr; };
  for (const auto& expression : {rule.condition, rule.answer})
    if (!expression.empty() && !is_refusal(expression))
      named_variables(with_operator(expression, "+"), nothing); // Throws if it is no expression.
}

} // namespace

KnownFaults::KnownFaults(known::Failures failures, known::Subject subject)
    : failures_(std::move(failures)), subject_(std::move(subject)) {
  for (const auto& cause : subject_.fixed)
    failures_.require_cause(cause);
  for (const known::Rule& line : failures_.rules) {
    if (!line.versions)
      throw line.place.error("'crosscheck' comes before 'versions'");
    try {
      parse_rule(rules_.emplace_back(Rule{line.cause, *line.versions, line.owner}), line.text);
    } catch (const Error& error) {
      throw line.place.error(error.what());
    }
  }
}

std::string KnownFaults::cause_of(const ExpressionPtr& expression, Aspect aspect,
                                  const std::string& seen, Owner owner,
                                  const known::Programs& versions) const {
  Expressions suspects{expression};
  if (is_refusal(seen))
    add_suspects(expression, suspects = {});
  for (const auto& suspect : suspects) {
    std::vector<const Rule*> fitting;
    for (const Rule& rule : rules_) {
      if (rule.aspect != aspect || rule.owner != owner || !has_form(*suspect, rule) ||
          !rule.versions.holds(versions) || failures_.is_fixed(rule.cause, subject_, versions))
        continue;
      if (predicts(rule, suspect, all_lanes, seen))
        return rule.cause;
      fitting.push_back(&rule);
    }
    if (const Rule* rule =
            aspect == Aspect::value ? rule_for_lanes(fitting, suspect, seen) : nullptr)
      return rule->cause;
  }
  return "";
}

} // namespace cldbg::crosscheck
