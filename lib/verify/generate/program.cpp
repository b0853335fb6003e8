#include "lib/verify/generate/program.hpp"

#include "lib/base/support/text.hpp"

#include <algorithm>

namespace cldbg::generate {
namespace {

using Names = std::vector<std::string>;

std::string expression_text(const Expression& expression);

// Replaces each '$' of FORM with the next expression.
std::string filled(std::string_view form, std::vector<Expression>::const_iterator& next) {
  std::string text;
  for (const char letter : form)
    text += letter == '$' ? expression_text(*next++) : std::string(1, letter);
  return text;
}

std::string expression_text(const Expression& expression) {
  auto next = expression.operands.begin();
  return filled(expression.form, next);
}

std::string block_text(const Block& block, const std::string& indent) {
  std::string text;
  for (const Statement& statement : block) {
    auto next_expression = statement.expressions.begin();
    auto next_block = statement.blocks.begin();
    for (const auto line : split(statement.form, '\n'))
      text += line == "@" ? block_text(*next_block++, indent + "  ")
                          : indent + filled(line, next_expression) + "\n";
  }
  return text;
}

std::string function_text(const Function& function) {
  std::string text = function.signature + "\n{\n" + block_text(function.body, "  ");
  for (const Expression& result : function.result)
    text += "  return " + expression_text(result) + ";\n";
  return text + "}\n";
}

bool is_declared(const std::string& name, const Names& scope) {
  return name.empty() || std::ranges::find(scope, name) != scope.end();
}

// Returns false if the expression cannot be kept.
bool mend(Expression& expression, const Names& scope) {
  const bool is_whole =
      is_declared(expression.needs, scope) &&
      std::ranges::all_of(expression.operands, [&](auto& part) { return mend(part, scope); });
  if (!is_whole && !expression.constant.empty())
    expression = {.form = expression.constant, .constant = expression.constant};
  return is_whole || !expression.constant.empty();
}

// Returns the names that are declared at the block's end.
Names mend(Block& block, Names scope) {
  Block kept;
  for (Statement& statement : block) {
    if (!std::ranges::all_of(statement.needs,
                             [&](auto& name) { return is_declared(name, scope); }) ||
        !std::ranges::all_of(statement.expressions, [&](auto& part) { return mend(part, scope); }))
      continue;
    Names inner = scope;
    inner.insert(inner.end(), statement.declares_inside.begin(), statement.declares_inside.end());
    for (Block& part : statement.blocks)
      mend(part, inner);
    scope.push_back(statement.declares);
    kept.push_back(std::move(statement));
  }
  block = std::move(kept);
  return scope;
}

} // namespace

std::string source_of(const Program& program) {
  std::string text = "// cldbg: launch " + program.launch + "\n";
  text += function_text(program.functions.back());
  for (auto helper = program.functions.rbegin() + 1; helper != program.functions.rend(); ++helper)
    if (text.find(helper->name + "(") != text.npos)
      text.insert(0, function_text(*helper) + "\n");
  for (auto type = program.types.rbegin(); type != program.types.rend(); ++type)
    if (text.find(type->name + " ") != text.npos)
      text.insert(0, type->text + "\n\n");
  return text;
}

void drop_undeclared_uses(Program& program) {
  for (Function& function : program.functions) {
    const Names scope = mend(function.body, function.parameters);
    for (Expression& result : function.result)
      mend(result, scope);
  }
}

} // namespace cldbg::generate
