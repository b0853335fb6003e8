#include "lib/observe/instrument/assembler.hpp"

#include "lib/observe/instrument/syntax.hpp"

#include <algorithm>

namespace cldbg::instrument {
namespace {

// The strings before the first colon, with a blank for each escape, quote and separator.
std::string instructions_of(const TranslationUnit& unit, CXCursor statement) {
  std::string text = " ";
  for (const Token& token : unit.tokens(span_of(statement))) {
    if (token.text.starts_with(':'))
      break;
    for (std::size_t at = 0; token.text.starts_with('"') && at < token.text.size(); ++at) {
      const char letter = token.text[at];
      text += std::string_view("\"\\;{\t").find(letter) == std::string_view::npos ? letter : ' ';
      at += letter == '\\';
    }
  }
  return text;
}

} // namespace

// Each operand stands in parentheses after its constraint, as in "=r"(x).
std::vector<AssemblerOperand> assembler_operands(const TranslationUnit& unit, CXCursor statement) {
  std::vector<AssemblerOperand> operands;
  for (const CXCursor operand : operands_of(statement)) {
    const auto before = unit.tokens({span_of(statement).begin, span_of(operand).begin});
    const auto constraint = std::find_if(before.rbegin(), before.rend(),
                                         [](const Token& it) { return it.text.starts_with('"'); });
    const char mode = constraint == before.rend() ? ' ' : constraint->text[1];
    operands.push_back({operand, mode == '=' || mode == '+', mode != '='});
  }
  return operands;
}

bool takes_address(const TranslationUnit& unit, CXCursor statement) {
  return std::ranges::any_of(assembler_operands(unit, statement), [](const AssemblerOperand& it) {
    CXCursor value = without_transparent(it.cursor);
    while (value.kind == CXCursor_CStyleCastExpr && !pointee_of(value))
      value = without_transparent(operands_of(value).back());
    return it.is_read && pointee_of(value);
  });
}

// The instructions that are looked for are PTX's and AMD's.
std::string unseen_effect_of(const TranslationUnit& unit, CXCursor statement) {
  const std::string instructions = instructions_of(unit, statement);
  const auto has_any = [&](std::initializer_list<const char*> words) {
    return std::ranges::any_of(
        words, [&](const char* word) { return instructions.find(word) != instructions.npos; });
  };
  const auto has_token = [&](std::string_view text) {
    return std::ranges::count(unit.tokens(span_of(statement)), text, &Token::text) > 0;
  };
  const std::vector<AssemblerOperand> operands = assembler_operands(unit, statement);
  if (has_token("goto") || has_any({" exit ", " ret ", " s_endpgm"}))
    return "inline assembler that jumps";
  if (has_any({" bar.", " barrier.", " s_barrier"}))
    return "a barrier in inline assembler";
  const bool has_input = std::ranges::any_of(operands, &AssemblerOperand::is_read);
  const bool has_output = std::ranges::any_of(operands, &AssemblerOperand::is_written);
  const bool only_loads = has_any({" ld.", " ldu.", " prefetch"});
  if (has_any({" st.", " atom.", " red.", " cp.", " sust.", ".store.", "_store_", "_atomic_",
               " ds_write"}) ||
      (!only_loads && has_input && has_token("\"memory\"")) ||
      (!only_loads && !has_output && takes_address(unit, statement)))
    return "inline assembler that may write to memory other than its outputs";
  return "";
}

} // namespace cldbg::instrument
